import { BAR, printableLines, type Shown } from "../approvals/item.ts";
import { Fault } from "../core/fault.ts";
import { emit } from "../core/files.ts";
import type { Text } from "../core/text.ts";
import { isAgentTerminal } from "../hosts/presence.ts";
import type { Invocation } from "../project/command.ts";

const QUESTION: Text = { en: "Approve? [y/N] ", zh: "是否批准？[y/N] " };

const NEEDS_TERMINAL: Text = {
  en: "Only a person can approve, and this is not a person's terminal.",
  zh: "只有用户本人可以批准，而这里不是用户的终端。",
};

/** Under `--json`, stdout is kept for the report. */
function screenOf({ flag }: Invocation): typeof Deno.stdout {
  return flag("json") ? Deno.stderr : Deno.stdout;
}

export function isPersonsTerminal(invocation: Invocation): boolean {
  return Deno.stdin.isTerminal() && screenOf(invocation).isTerminal() && !isAgentTerminal(invocation.machine);
}

export function needsPerson(command: string): Fault {
  const fix = {
    en: `Ask the person to run, in their own terminal: ${command}`,
    zh: `请用户在自己的终端运行：${command}`,
  };
  return new Fault("approval_needs_person", NEEDS_TERMINAL, fix, 2);
}

function quoted({ paint }: Invocation, { text = "", isDiff }: Shown): string {
  return printableLines(text).map((line) => {
    const colour = !isDiff ? undefined : line.startsWith("+") ? "green" : line.startsWith("-") ? "red" : undefined;
    return `${paint("dim", BAR)} ${colour ? paint(colour, line) : line}`.trimEnd();
  }).join("\n");
}

/** Shows each text, then asks once for all. `confirm()` would turn down "yes". A terminal gives one line a read. */
export function ask(invocation: Invocation, heading: Text, items: readonly Shown[]): boolean {
  const { language, paint } = invocation;
  for (const item of items.filter(({ text }) => text)) {
    invocation.say(`${paint("bold", item.summary[language])}\n${quoted(invocation, item)}\n`);
  }
  invocation.say(paint("bold", heading[language]));
  for (const { summary } of items) invocation.say(`  ${summary[language]}`);
  emit(screenOf(invocation), QUESTION[language]);
  const line = new Uint8Array(4096);
  return /^\s*y(?:es)?\s*$/i.test(new TextDecoder().decode(line.subarray(0, Deno.stdin.readSync(line) ?? 0)));
}
