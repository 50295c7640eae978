import { sha256 } from "../../core/digest.ts";
import type { EventOf, ToolUse } from "../../core/event.ts";
import type { Project } from "../../project/project.ts";
import { updateStore } from "../../project/store.ts";
import { callAt, type Scene } from "../scene.ts";
import { MODE_STORE } from "../stores.ts";

/** Long enough for a person to answer the host's dialog between the hook and the command. */
const CALLER_MS = 10 * 60_000;

/** The action and its first word tell one `gatepost mode` command from another, and say nothing of the task. */
function callerKey(words: readonly string[]): Promise<string> {
  const positional = words.filter((word, index) =>
    !word.startsWith("-") && !/^--(?:session|plan|tasks)$/.test(words[index - 1] ?? "")
  );
  return sha256(positional.slice(0, 2).join("\0"));
}

async function modeCommands(tool: ToolUse, scene: Scene): Promise<string[]> {
  const command = tool.input?.command;
  if (typeof command !== "string" || !/\bmode\b/.test(command)) return [];
  return await Promise.all(
    (await callAt(scene, tool)).effects.flatMap((effect) =>
      effect.kind === "gatepost" && effect.args[0] === "mode" ? [callerKey(effect.args.slice(1))] : []
    ),
  );
}

/** Notes whose `gatepost mode` is about to run, and forgets it once the call is over. */
export async function noteCaller({ kind, tool }: EventOf<"pre-tool" | "post-tool">, scene: Scene): Promise<void> {
  const { project, session, now } = scene;
  const keys = await modeCommands(tool, scene);
  if (keys.length === 0) return;
  await updateStore(project, MODE_STORE, (modes) => ({
    ...modes,
    callers: [
      ...modes.callers.filter((caller) =>
        now - caller.at < CALLER_MS && !(caller.session === session && keys.includes(caller.key))
      ),
      ...kind === "pre-tool" ? keys.map((key) => ({ session, key, at: now })) : [],
    ],
  }));
}

/** The session whose agent ran `gatepost mode WORDS`; nothing when a person did. Each note answers once. */
export async function takeCaller(project: Project, words: readonly string[], now: number): Promise<string | undefined> {
  const key = await callerKey(words);
  let session: string | undefined;
  await updateStore(project, MODE_STORE, (modes) => {
    // The newest, because a call that was refused leaves its note behind.
    const caller = modes.callers.findLast((one) => one.key === key && now - one.at < CALLER_MS);
    session = caller?.session;
    return caller ? { ...modes, callers: modes.callers.filter((one) => one !== caller) } : modes;
  });
  return session;
}
