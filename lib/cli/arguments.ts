import { cac } from "cac";
import { causeOf, Fault } from "../core/fault.ts";
import type { Text } from "../core/text.ts";
import type { Command, Invocation } from "../project/command.ts";

const say = {
  badArguments: (cause: string): Text => ({ en: cause, zh: `参数有误：${cause}` }),
};

export type Arguments = Pick<Invocation, "args" | "flag" | "value" | "values">;

// cac turns "03" into 3 and "" into 0. No real argument can hold a NUL, so one in front keeps every value as text.
const KEEP = "\0";

function camelCase(name: string): string {
  return name.replace(/(?<=[a-z])-([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

/** Parses the words after a command's name. A mistake is a usage `Fault`. */
export function parseArguments(
  { args, options, reports }: Pick<Command, "args" | "options" | "reports">,
  words: readonly string[],
): Arguments {
  const cli = cac();
  const parser = cli.command(args).action(() => {});
  for (const option of [...Object.keys(options), ...reports ? ["--json"] : []]) parser.option(option, "");

  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const marked = words.flatMap((word, index) => {
    if (index === end) return [];
    if (index > end || !/^--?[a-z][\w-]*(?:=|$)/i.test(word)) return [KEEP + word];
    // cac knows that a flag takes no value only by its camel-case name.
    return [word in options ? camelCase(word) : word.replace("=", `=${KEEP}`)];
  });
  try {
    cli.parse(["", "", ...marked]);
  } catch (error) {
    throw new Fault("usage", say.badArguments(causeOf(error).replaceAll("\\u0000", "")));
  }

  const given = (name: string): string[] =>
    [cli.options[camelCase(name)] ?? []].flat().map((value: unknown) => String(value).replace(KEEP, ""));
  return {
    args: cli.args.map((word) => word.replace(KEEP, "")),
    flag: (name) => given(name).at(-1) === "true",
    value: (name) => given(name).at(-1),
    values: (name) => given(name).flatMap((value) => value.split(",")).map((value) => value.trim()).filter(Boolean),
  };
}
