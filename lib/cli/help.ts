import * as say from "../model/messages/cli.ts";
import type { Language, Text } from "../model/text.ts";
import type { Command } from "./command.ts";
import { COMMANDS } from "./commands.ts";

function section(language: Language, title: Text, rows: Readonly<Record<string, Text>>): string {
  const width = Math.max(...Object.keys(rows).map((name) => name.length));
  const lines = Object.entries(rows).map(([name, text]) => `  ${name.padEnd(width)}  ${text[language]}`);
  return [`${title[language]}:`, ...lines].join("\n");
}

function page(language: Language, summary: Text, usage: string, body: string[], examples: readonly string[]): string {
  return [
    summary[language],
    `${say.usage[language]}: gatepost ${usage}`,
    ...body,
    [`${say.examples[language]}:`, ...examples].join("\n  "),
  ].join("\n\n");
}

export function commandHelp(language: Language, name: string, command: Command): string {
  const options = { ...command.options, ...command.reports && { "--json": say.jsonOption }, "--help": say.helpOption };
  const usage = [name, command.args, "[options]"].filter(Boolean).join(" ");
  return page(language, command.summary, usage, [section(language, say.options, options)], command.examples);
}

export async function overallHelp(language: Language): Promise<string> {
  const summaries: Record<string, Text> = {};
  for (const [name, load] of Object.entries(COMMANDS)) {
    const { summary } = (await load()).command;
    summaries[name] = { en: summary.en.split("\n", 1).join(), zh: summary.zh.split("\n", 1).join() };
  }
  return page(language, say.tagline, "<command> [options]", [
    section(language, say.commands, summaries),
    section(language, say.options, { "--help": say.helpOption, "--version": say.versionOption }),
  ], ["gatepost init", "gatepost status", "gatepost explain 'sed -i s/a/b/ src/app.ts'"]);
}
