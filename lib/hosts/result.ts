import type { ToolResult } from "../core/event.ts";
import { isRecord, valueAt } from "../core/json.ts";

type Outcome = Pick<ToolResult, "status" | "output">;

const TEXT_FIELDS = ["output", "stdout", "stderr", "llmContent", "content", "text", "message"];
const MAX_DEPTH = 4;

/** The words in a string, a list of parts, or an object with one of the fields that hosts put them in. */
export function textOf(value: unknown, depth = 0): string {
  if (typeof value === "string") return value;
  const parts = Array.isArray(value) ? value : isRecord(value) ? TEXT_FIELDS.map((field) => value[field]) : [];
  return depth < MAX_DEPTH ? parts.map((part) => textOf(part, depth + 1)).filter(Boolean).join("\n") : "";
}

function failedOutcome(output: string, interrupted: boolean): Outcome {
  const timedOut = output.startsWith("Exit code 143\nCommand timed out");
  // Kimi reports a call that we refused as a failure, though it never ran.
  const refused = /\[gatepost\] code=\w+\s*$/.test(output.slice(-200)) && !output.startsWith("Exit code ");
  return { status: interrupted || timedOut || refused ? "unfinished" : "failed", output };
}

/** Gemini CLI tells how a command ended only in lines around its output. */
function geminiShellOutcome(text: string, display: unknown): Outcome {
  if (!text.startsWith("Output: ")) return { status: "unfinished", output: text };
  const lines = text.slice("Output: ".length).split("\n");
  const take = (label: RegExp): boolean => label.test(lines.at(-1) ?? "") && lines.pop() !== undefined;
  take(/^Process Group PGID: /);
  take(/^Background PIDs: /);
  // The display has no trailer, so it shows whether the command printed a line like one itself.
  const printed = lines.join("\n") === display;
  const failed = !printed && [take(/^Signal: \w+$/), take(/^Exit Code: -?\d+$/)].includes(true);
  const output = lines.join("\n");
  return { status: failed ? "failed" : "finished", output: output === "(empty)" ? "" : output };
}

function outcome(tool: string, response: unknown): Outcome {
  const field = (name: string): unknown => valueAt(response, name);
  const output = textOf(response).replace(/^<untrusted_context>\n/, "").replace(/\n<\/untrusted_context>$/, "");
  if (field("error") || field("isError") === true || field("is_error") === true) return { status: "failed", output };
  if (tool === "run_shell_command" && field("llmContent")) return geminiShellOutcome(output, field("returnDisplay"));
  const claudeRunsOn = field("backgroundTaskId") || field("interrupted") === true || field("isAsync") === true;
  const kimiRunsOn = output.startsWith("task_id: ") && output.includes("\nstatus: running\n");
  return { status: claudeRunsOn || kimiRunsOn ? "unfinished" : "finished", output };
}

/** `failure` is given when the host sent its event for a failed call. */
export function toolResult(
  tool: string,
  response: unknown,
  failure: { readonly error: unknown; readonly interrupted: boolean } | undefined,
): ToolResult {
  const code = valueAt(response, "exit_code");
  return {
    ...failure ? failedOutcome(textOf(failure.error ?? response), failure.interrupted) : outcome(tool, response),
    exitCode: typeof code === "number" && Number.isInteger(code) ? code : undefined,
    raw: response,
  };
}
