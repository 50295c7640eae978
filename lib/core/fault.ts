import { printable, type Text, verbatim } from "./text.ts";

/** An expected failure, with a cause and a fix for the user. Any other error is a bug of ours. */
export class Fault extends Error {
  constructor(readonly code: string, readonly text: Text, readonly fix?: Text, readonly exit: 1 | 2 | 3 = 3) {
    super(text.en);
  }
}

/** The first line of what was thrown, for quoting in a message. */
export function causeOf(error: unknown): string {
  return printable((error instanceof Error ? error.message : String(error)).split("\n", 1)[0] ?? "");
}

/** What is wrong, and what to do about it. */
export interface Problem {
  readonly message: Text;
  readonly fix: Text;
}

/** Something that `doctor` found. An error means that a gate is off or cannot open. */
export interface Finding extends Problem {
  readonly severity: "error" | "warning";
  /** Stable, and listed in the docs. */
  readonly code: string;
}

export function finding(code: string, problem: Problem, severity: Finding["severity"] = "error"): Finding {
  return { severity, code, ...problem };
}

/** A `catch` handler that answers an expected failure, and lets a bug go on. */
export function onFault<T = undefined>(answer?: (fault: Fault) => T): (error: unknown) => T {
  return (error) => {
    if (error instanceof Fault) return answer?.(error) as T;
    throw error;
  };
}

/** Nothing when `work` fails in an expected way. */
export function unlessFault<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    return onFault()(error);
  }
}

export function faultOf(error: unknown): Fault {
  return error instanceof Fault ? error : new Fault("internal_error", verbatim(causeOf(error)));
}
