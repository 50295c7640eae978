import type { Event, EventKind } from "../core/event.ts";
import type { Machine, Platform } from "../core/machine.ts";
import type { Reply } from "../core/reply.ts";
import { normalise } from "./payload.ts";
import { type Protocol, PROTOCOLS } from "./protocols.ts";
import { type Output, render } from "./reply.ts";

export const HOST_NAMES = ["claude", "codex", "kimi", "gemini"] as const;
export type HostName = typeof HOST_NAMES[number];

export interface Adapter {
  normalise(payload: Record<string, unknown>, machine: Machine): Promise<Event>;
  /** `event` is nothing when the payload could not be read. */
  render(event: Event | undefined, reply: Reply, platform: Platform): Output;
  /** Whether a pass's `context` reaches the model on this kind of event. If not, keep it for the next prompt. */
  delivers(kind: EventKind): boolean;
  /** Whether the host's own dialog can carry an approval. */
  readonly asks: boolean;
}

/** With no host named: Claude Code's protocol, and the payloads of the tools that Gatepost replaces. */
export function adapterFor(host: HostName | undefined): Adapter {
  const protocol: Protocol = PROTOCOLS[host ?? "generic"];
  return {
    normalise: (payload, machine) => normalise(protocol, payload, machine),
    render: (event, reply, platform) => render(protocol, event, reply, platform),
    delivers: (kind) => protocol.contextOn.includes(kind),
    asks: protocol.ask !== undefined,
  };
}
