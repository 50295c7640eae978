import { Fault } from "./fault.ts";
import * as say from "./messages.ts";

/** `given` as one of `choices`, or a usage error that lists them. `what` is named as in the help, such as `--type`. */
export function oneOf<T extends string>(what: string, given: string | undefined, choices: readonly T[]): T {
  const choice = choices.find((name) => name === given);
  if (choice === undefined) throw new Fault("usage", say.notOneOf(what, required(what, given), choices));
  return choice;
}

export function required(what: string, given: string | undefined): string {
  if (!given) throw new Fault("usage", say.required(what));
  return given;
}
