import type { Event } from "../core/event.ts";
import type { Platform } from "../core/machine.ts";
import type { Reply } from "../core/reply.ts";
import type { Protocol } from "./protocols.ts";

export interface Output {
  readonly stdout: string;
  readonly stderr: string;
  readonly exit: number;
}

/** PowerShell recodes what passes through it with the console's code page; ASCII survives that. */
function asciiOnly(json: string): string {
  return json.replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Gives a reply the form that the host obeys. Only the refusal of a tool call exits with a code other than 0. */
export function render(protocol: Protocol, event: Event | undefined, reply: Reply, platform: Platform): Output {
  const output = (answer: object | undefined, stderr?: string, exit = 0): Output => {
    const json = answer ? JSON.stringify(answer) : "";
    return {
      stdout: json && `${platform === "windows" ? asciiOnly(json) : json}\n`,
      stderr: stderr ? `${stderr}\n` : "",
      exit,
    };
  };
  const refuse = (reason: string): Output => {
    if (event?.kind === "permission") {
      const decision = { behavior: "deny", message: reason };
      return output({ hookSpecificOutput: { hookEventName: event.name, decision } }, reason);
    }
    if (event && event.kind !== "pre-tool") return output(protocol.block(reason), reason);
    const { answer, exit } = protocol.refuse(reason, platform);
    return output(answer, reason, exit);
  };

  switch (reply.kind) {
    case "pass": {
      const context = event && protocol.contextOn.includes(event.kind) ? reply.context : undefined;
      return output(protocol.pass(event, context || undefined, reply.notice || undefined), reply.notice);
    }
    case "refuse":
      return refuse(reply.reason);
    case "ask":
      // A host with no dialog runs the tool when it is told to ask.
      return protocol.ask ? output(protocol.ask(reply.summary)) : refuse(reply.summary);
    case "hold":
      return output(protocol.block(reply.reason));
  }
}
