import { eventually, PATIENCE_SECONDS } from "./patience.ts";

const REPEAT_MS = 5000;
// The pane's processes inherit this lock, so taking it waits until they have stopped writing in the scratch folder.
const HOLDING = ["flock", "../pane.lock"];
const ENDED = "The host has ended.";

/** A host's terminal UI under tmux. Use as `await using terminal = await Terminal.open(agent, script)`. */
export class Terminal {
  static async open(agent, { prompt = "Do the work.", ...script }) {
    const { model, argv, options } = agent.prepare(agent.host.interactive(prompt), script);
    const terminal = Object.assign(new Terminal(), { repo: agent.repo, model, options });
    // The pane outlives a host that fails, so that its last words can be read, but not for long a test that is killed.
    const pane = `timeout --foreground --signal=KILL ${2 * PATIENCE_SECONDS} "$@"; echo ${ENDED}; sleep 60`;
    await terminal.#tmux("new-session", "-d", "-x", "200", "-y", "100", ...HOLDING, "sh", "-c", pane, "sh", ...argv);
    return terminal;
  }

  async #tmux(...args) {
    const socket = this.repo.path("../tmux");
    const { code, stdout, stderr } = await this.repo.run(["tmux", "-u", "-S", socket, ...args], this.options);
    if (code !== 0) throw new Error(`tmux ${args[0]}: ${stderr}`);
    return stdout;
  }

  /** Waits for a pattern on the screen, or for a function of the screen to hold. Gives the screen. */
  async until(wanted) {
    let screen, found;
    await eventually(async () => {
      screen = await this.#tmux("capture-pane", "-p");
      found = wanted instanceof RegExp ? wanted.test(screen) : await wanted(screen);
      return found || screen.includes(ENDED);
    });
    if (!found) throw new Error(`Waited in vain for ${wanted}:\n${screen.replace(/\n{2,}/g, "\n")}`);
    return screen;
  }

  /** Presses a key until the screen shows its effect: a dialog that has only just opened ignores keys. */
  press(key, worked) {
    let due = 0;
    return this.until(async (screen) => {
      if (worked(screen)) return true;
      if (Date.now() < due) return false;
      await this.#tmux("send-keys", key);
      due = Date.now() + REPEAT_MS;
    });
  }

  /** Moves the marker of the menu on the screen down to an option, and confirms it. */
  async choose(option) {
    const marked = (screen) => screen.split("\n").findLast((line) => /^[\s│]*[❯›●] /.test(line)) ?? "";
    let line = marked(await this.until((screen) => screen.includes(option) && marked(screen)));
    while (!line.includes(option)) {
      line = marked(await this.press("Down", (screen) => marked(screen) && marked(screen) !== line));
    }
    await this.press("Enter", (screen) => !screen.includes(option));
  }

  /** A bracketed paste, because hosts take an Enter that closely follows typed text for a pasted line break. */
  async submit(text) {
    await this.#tmux("set-buffer", text, ";", "paste-buffer", "-p");
    await this.until((screen) => screen.includes(text));
    const requests = this.model.heard.length;
    // A host's own command reaches no model.
    if (text.startsWith("/")) await this.#tmux("send-keys", "Enter");
    else await this.press("Enter", () => this.model.heard.length > requests);
  }

  async [Symbol.asyncDispose]() {
    await this.#tmux("kill-server");
    await this.repo.run([...HOLDING, "true"], this.options);
    await this.model.close();
  }
}
