import { Fault, type Finding, finding, type Problem } from "../../core/fault.ts";
import { entriesOf, jsonValue } from "../../core/json.ts";
import { printable, type Text } from "../../core/text.ts";
import { keysSet } from "../guarded.ts";
import * as say from "../messages.ts";
import { type Entry, wiredEntries } from "../settings.ts";
import {
  allButReads,
  type Examination,
  type Setup,
  toolEvents,
  usualEvents,
  type WiredHook,
  type WiringJob,
} from "../setup.ts";
import { opencode } from "./host.ts";

/** OpenCode has no command hooks, so this plugin runs them. `HOOKS` comes before it. */
const PLUGIN = `
/** Runs the hook of an event, if it has one for this tool, and gives its answer. Throws when there is none to give. */
function run(payload, cwd) {
  const { matcher = "", command, timeout } = HOOKS[payload.hook_event_name];
  if (!new RegExp(matcher).test(payload.tool_name ?? "")) return Promise.resolve({});
  return new Promise((resolve, reject) => {
    const child = exec(command, { cwd, timeout: timeout * 1000, windowsHide: true }, (error, stdout, stderr) => {
      try {
        const answer = JSON.parse(stdout || "{}");
        if (error && !answer.reason) throw error;
        resolve(answer);
      } catch {
        reject(new Error("[gatepost] The hook failed. Ask the person to run: gatepost doctor\\n" + stderr));
      }
    });
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  });
}

export const Gatepost = async ({ directory, client }) => {
  const parents = new Map();
  const briefed = new Set();
  const topOf = (session) => parents.has(session) ? topOf(parents.get(session)) : session;
  const ask = async (hook_event_name, session, fields) => {
    const agent_id = parents.has(session) ? session : undefined;
    const answer = await run({ hook_event_name, session_id: topOf(session), agent_id, cwd: directory, ...fields }, ROOT);
    const message = answer.systemMessage;
    if (message) client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
    return answer;
  };
  // Only the hook before a tool may stop anything.
  const tell = (...event) => ask(...event).catch(() => ({}));
  const contextOf = (answer) => answer.hookSpecificOutput?.additionalContext ?? answer.reason;
  const callOf = ({ tool, callID }, args) => ({ tool_name: tool, tool_use_id: callID, tool_input: args });

  return {
    async "tool.execute.before"(call, { args }) {
      const { reason } = await ask("PreToolUse", call.sessionID, callOf(call, args));
      if (reason) throw new Error(reason);
    },
    async "tool.execute.after"(call, result) {
      const text = contextOf(await tell("PostToolUse", call.sessionID, { ...callOf(call, call.args), tool_response: result }));
      // The result of an MCP tool is a list.
      if (text && result?.content) result.content.push({ type: "text", text });
      else if (text && result) result.output += "\\n\\n" + text;
    },
    async "chat.message"({ sessionID }, { message, parts }) {
      if (parents.has(sessionID)) return;
      const prompt = parts.map(({ text }) => text ?? "").join("\\n");
      const opening = briefed.has(sessionID) ? {} : await tell("SessionStart", sessionID, { source: "startup" });
      briefed.add(sessionID);
      const text = [opening, await tell("UserPromptSubmit", sessionID, { prompt })].map(contextOf).filter(Boolean).join("\\n");
      // Parts are ordered by their ids.
      const id = (parts.at(-1)?.id ?? "prt_") + "g";
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    async event({ event: { type, properties: { info, sessionID } = {} } }) {
      if (type === "session.created" && info.parentID) parents.set(info.id, info.parentID);
      if (type === "session.compacted") briefed.delete(sessionID);
      if (type !== "session.idle" || parents.has(sessionID)) return;
      const { reason } = await tell("Stop", sessionID);
      const parts = [{ type: "text", text: "[gatepost] " + reason }];
      if (reason) await client.session.promptAsync({ path: { id: sessionID }, body: { parts } });
    },
  };
};
`;

const HEAD = `// Written by gatepost init, and removed by gatepost uninstall.
/* eslint-disable */
import { exec } from "node:child_process";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const HOOKS = `;

/** Prettier does not heed the clone's exclude list, and `doctor` could not tell its work from damage. */
function unformatted(source: string): string {
  return source.replace(/^(?=import |const |function |export )/gm, "// prettier-ignore\n");
}

function pluginText(hooks: readonly WiredHook[]): string {
  const rows = hooks.map(({ event, matcher, command, seconds }) => [event, { matcher, command, timeout: seconds }]);
  return unformatted(`${HEAD}${JSON.stringify(Object.fromEntries(rows), null, 2)};\n${PLUGIN}`);
}

/** Git may give a shared plugin other line endings, and Prettier drops semicolons even from what it is told to leave. */
function plain(text: string): string {
  return text.replace(/;?\r?\n/g, "\n");
}

function entries(text: string): Entry[] {
  const hooks = jsonValue(/^const HOOKS = (\{$.*?^\})$/ms.exec(plain(text))?.[1] ?? "");
  return wiredEntries({ hooks: Object.fromEntries(entriesOf(hooks).map(([event, fields]) => [event, [fields]])) });
}

const notOurs = (path: string): Text => ({
  en: `${printable(path)} was not written by Gatepost, so it was left untouched.`,
  zh: `${printable(path)} 不是 Gatepost 写入的，因此未做改动。`,
});

const renameIt: Text = {
  en: "Give that plugin another name, then run this command again.",
  zh: "请给该插件改名，然后重新运行此命令。",
};

const altered = (path: string): Problem => ({
  message: {
    en: `${printable(path)} is not the plugin that this Gatepost writes. OpenCode skips a broken one without a word.`,
    zh: `${printable(path)} 与当前 Gatepost 写入的插件不同。OpenCode 会静默跳过损坏的插件。`,
  },
  fix: say.rewire(opencode.name),
});

function wire(job: WiringJob): void {
  job.edit(job.path, (text) => {
    if (text !== "" && !text.includes("--opt-in")) throw new Fault("settings_unparsable", notOurs(job.path), renameIt);
    const wanted = job.install ? pluginText(job.hooks()) : undefined;
    return wanted && plain(text) === plain(wanted) ? text : wanted;
  });
}

function diagnose({ site }: Examination): Finding[] {
  const { disk, env } = site.machine;
  const path = opencode.wired(site);
  const text = plain(disk.readText(path) ?? "");
  const isWhole = text.startsWith(plain(unformatted(HEAD))) && text.endsWith(plain(unformatted(`\n};\n${PLUGIN}`)));
  const variables = ["OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG"].filter((name) =>
    /^(?:1|true)$/i.test(env(name) ?? "")
  );
  return [
    ...isWhole ? [] : [finding("settings_dropped", altered(path))],
    ...variables.map((name) => finding("switched_off", say.switchedOff("env", name))),
  ];
}

export const setup: Setup = {
  windowsShell: "cmd",
  events: [
    ...toolEvents(["PreToolUse", "PostToolUse"], undefined, allButReads(opencode)),
    ...usualEvents("SessionStart", "UserPromptSubmit", "Stop"),
  ],
  wire,
  entries,
  guarded: (settings) => keysSet(settings, ["plugin"], ["plugins"], ["shell"]),
  diagnose,
};
