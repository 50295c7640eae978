import type { Event, EventOf } from "../core/event.ts";
import { merged, type Reply, SILENCE } from "../core/reply.ts";
import type { HostName } from "../hosts/registry.ts";
import { recordError } from "../project/last_error.ts";
import type { Project } from "../project/project.ts";
import { withLock } from "../project/state.ts";
import { digestOf, onAgentCall, onAgentResult, onAgentStart, onAgentStop, onPermission } from "./agents/tracking.ts";
import { checkSection, limitsOf, SUPERVISOR } from "./config.ts";
import { admit, type HookTypeName, typesOf } from "./hook_types.ts";
import { unusableSession } from "./messages.ts";
import { noteCaller } from "./modes/callers.ts";
import type { Loop } from "./modes/runs.ts";
import { attend, onPrompt, onSkill } from "./modes/switches.ts";
import { appendReplay } from "./replay.ts";
import { callAt, type Scene } from "./scene.ts";
import { noteSession, onCompact, onInit, onMaintenance, onSessionEnd, onSessionStart } from "./sessions.ts";
import { isExempt, loopStop, todoStop } from "./stop.ts";
import { isSessionId } from "./stores.ts";

const STOP_LOOPS: Partial<Record<HookTypeName, Loop>> = {
  ralph: "ralph",
  autopilot: "autopilot",
  "persistent-mode": "ultrawork",
};

/** The events that show a session to be at work. A Stop counts once, at the first of its types. */
const ACTING: readonly HookTypeName[] = ["session-start", "keyword-detector", "pre-tool-use", "post-tool-use", "ralph"];

/** The projects whose present Stop has its handler. One that lets the agent go, or fails, has handled it too. */
const handled = new WeakSet<Project>();

async function onStop(type: HookTypeName, event: EventOf<"stop">, scene: Scene): Promise<Reply | undefined> {
  if (await isExempt(event, scene)) return SILENCE;
  const loop = STOP_LOOPS[type];
  return await (loop ? loopStop(loop, event, scene) : todoStop(event, scene));
}

async function beforeTool(event: EventOf<"pre-tool">, scene: Scene): Promise<Reply | undefined> {
  const { tool, agent } = event;
  appendReplay(scene, { event: "tool_start", agent: agent?.id, tool: tool.name, digest: await digestOf(tool) });
  const refusal = agent?.id === undefined ? undefined : await onAgentCall(agent, tool, scene);
  if (refusal) return refusal;
  await noteCaller(event, scene);
  return await onSkill(event, scene);
}

/** Neither the command nor its output is kept, only the programs that it ran and the digest that the replay has too. */
async function recordFailure({ tool, result }: EventOf<"post-tool">, scene: Scene): Promise<void> {
  const { project, now } = scene;
  const programs = (await callAt(scene, tool)).effects.flatMap((effect) =>
    effect.kind === "run" ? effect.argv.slice(0, 1) : effect.kind === "unknown" ? [effect.program] : []
  );
  const preview = [...new Set(programs), `sha256:${await digestOf(tool)}`].join(" ");
  const error = result.exitCode ? `exit code ${result.exitCode}` : "failed";
  await withLock(project, () => recordError(project, { tool: tool.name, preview, error }, now));
}

async function afterTool(event: EventOf<"post-tool">, scene: Scene): Promise<Reply | undefined> {
  const { tool, agent, result } = event;
  appendReplay(scene, { event: "tool_end", agent: agent?.id, tool: tool.name, success: result.status !== "failed" });
  if (result.status === "failed" || result.exitCode) await recordFailure(event, scene);
  // A command that runs on in the background may not have reached its `gatepost mode` yet.
  if (result.status !== "unfinished") await noteCaller(event, scene);
  return agent?.id === undefined ? undefined : await onAgentResult(agent, event, scene);
}

function answerTo(type: HookTypeName, event: Event, scene: Scene): Promise<Reply | undefined> | undefined {
  switch (event.kind) {
    case "prompt":
      return onPrompt(event, scene);
    case "stop":
      return onStop(type, event, scene);
    case "session-start":
      return onSessionStart(scene);
    case "session-end":
      return onSessionEnd(event, scene);
    case "pre-tool":
      return beforeTool(event, scene);
    case "post-tool":
      return afterTool(event, scene);
    case "subagent-start":
      return onAgentStart(event, scene);
    case "subagent-stop":
      return onAgentStop(event, scene);
    case "pre-compact":
      return onCompact(event, scene);
    case "setup":
      return type === "setup-init" ? onInit(scene) : onMaintenance(scene);
    case "permission":
      return onPermission(event, scene);
    case "other":
      return undefined;
  }
}

/** The supervisor's reply for one hook type of an event; nothing when it has nothing to say. */
export async function supervise(
  type: HookTypeName,
  event: Event,
  project: Project,
  host: HostName | undefined,
  now: number = Date.now(),
): Promise<Reply | undefined> {
  const { session } = event;
  if (!isSessionId(session)) {
    return type === "session-start" ? { kind: "pass", notice: unusableSession[project.language] } : undefined;
  }
  if (event.kind === "stop") {
    if (type !== "ralph" && handled.has(project)) return undefined;
    handled.add(project);
  }
  const startedAt = await noteSession(project, session, host, now);
  const scene = { project, session, now, startedAt, limits: limitsOf(project), event, host };
  // What a session is told when it takes a mode must reach the main agent.
  const news = ACTING.includes(type) && !event.agent ? await attend(scene) : SILENCE;
  const answer = await answerTo(type, event, scene);
  if (event.kind === "stop" && !answer) handled.delete(project);
  const reply = merged(news, answer ?? SILENCE);
  if (reply.kind !== "pass") return reply;
  return reply.context || reply.notice ? { ...reply, context: reply.context || undefined } : undefined;
}

export { admit, checkSection, SUPERVISOR, typesOf };
