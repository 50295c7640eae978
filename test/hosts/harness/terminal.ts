import { PATIENCE_MS } from "./agent.ts";

const POLL_MS = 100;

/** A host's terminal UI under tmux. Use as `await using terminal = await Terminal.open(agent, script)`. */
export class Terminal {
  static async open(agent, { prompt = "Do the work.", ...script }) {
    const { model, argv, options } = agent.prepare(agent.host.interactive(prompt), script);
    const terminal = Object.assign(new Terminal(), { repo: agent.repo, model, options });
    // The pane outlives a host that fails, so that its last words can be read.
    const keep = ["set-option", "-g", "remain-on-exit", "on", ";"];
    await terminal.#tmux("start-server", ";", ...keep, "new-session", "-d", "-x", "200", "-y", "100", ...argv);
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
    const deadline = Date.now() + PATIENCE_MS;
    while (true) {
      const screen = await this.#tmux("capture-pane", "-p");
      if (wanted instanceof RegExp ? wanted.test(screen) : await wanted(screen)) return screen;
      if (Date.now() > deadline || screen.includes("Pane is dead")) {
        throw new Error(`Waited in vain for ${wanted}:\n${screen.replace(/\n{2,}/g, "\n")}`);
      }
      await new Promise((wake) => setTimeout(wake, POLL_MS));
    }
  }

  press(key) {
    return this.#tmux("send-keys", key);
  }

  /** Enter that arrives together with the text would count as part of a paste. */
  async submit(text) {
    await this.#tmux("send-keys", "-l", text);
    await this.until((screen) => screen.includes(text));
    await this.press("Enter");
  }

  async [Symbol.asyncDispose]() {
    await this.#tmux("kill-server");
    await this.model.close();
  }
}
