import type { Event, EventKind } from "../core/event.ts";
import type { Machine } from "../core/machine.ts";
import type { Platform } from "../core/paths.ts";
import type { Reply } from "../core/reply.ts";
import { normalise } from "./payload.ts";
import { COMMON, inform, type Output, type Payload, type Protocol, render } from "./protocol.ts";
import { type HostName, hostNamed, HOSTS } from "./registry.ts";

export interface Adapter {
  normalise(payload: Payload, machine: Machine): Event;
  /** `event` is nothing when the payload could not be read. */
  render(event: Event | undefined, reply: Reply, platform: Platform): Output;
  /** Whether a pass's `context` reaches the model on this kind of event. If not, keep it for the next prompt. */
  delivers(kind: EventKind): boolean;
  /** Whether the host's own dialog can carry an approval. */
  readonly asks: boolean;
  readonly failures: Protocol["failures"];
}

/** For a caller that names no host: it may be any of them, or one of the tools that Gatepost replaces. */
function genericProtocol(): Protocol {
  const all = HOSTS.map(({ protocol }) => protocol);
  return {
    ...COMMON,
    events: Object.assign({}, ...all.map(({ events }) => events)),
    outcome: (...call) => all.map((one) => one.outcome?.(...call)).find(Boolean),
    unwrap: (prompt) => all.reduce((rest, one) => one.unwrap?.(rest) ?? rest, prompt),
    notification: new RegExp(all.flatMap(({ notification }) => notification?.source ?? []).join("|")),
    // Callers written for FlowGuard parse these two events' output, and read only `systemMessage`.
    pass: (event, context, notice) =>
      event?.kind === "post-tool" || event?.kind === "stop"
        ? inform(event, context, notice ?? context) ?? {}
        : inform(event, context, notice),
  };
}

export function adapterFor(host: HostName | undefined): Adapter {
  const protocol = hostNamed(host)?.protocol ?? genericProtocol();
  return {
    normalise: (payload, machine) => normalise(protocol, payload, machine),
    render: (event, reply, platform) => render(protocol, event, reply, platform),
    delivers: (kind) => protocol.contextOn.includes(kind),
    asks: protocol.ask !== undefined,
    failures: protocol.failures,
  };
}
