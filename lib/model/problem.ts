import type { Text } from "./text.ts";

/** What is wrong, and what to do about it. */
export interface Problem {
  readonly message: Text;
  readonly fix: Text;
}
