import { claimDialog } from "../gate/approval/dialog.ts";
import type { Item } from "../gate/approval/item.ts";
import { outcome } from "../gate/approval/outcome.ts";
import { checkRequest, prepareQuestion, type Question, recordAnswer } from "../gate/approval/question.ts";
import { approveCommand, type Request, REQUEST_OPTIONS } from "../gate/approval/request.ts";
import { isAgentTerminal } from "../hosts/agent_shell.ts";
import { Fault } from "../model/fault.ts";
import * as say from "../model/messages/approvals.ts";
import { approveHelp, taskOption } from "../model/messages/stage_commands.ts";
import { joinText, printable, type Text } from "../model/text.ts";
import { emit } from "../state/stdio.ts";
import type { Command, Invocation } from "./command.ts";

type Result = "approved" | "nothing_to_approve" | "declined" | "left_to_hook";

/** Every line of a user's text stands behind a bar, so that none can pass for a line of the question. */
function quoted({ paint }: Invocation, { text = "", isDiff }: Item): string {
  return text.replace(/^[\ufeff\n]+/, "").trimEnd().replace(/\n{3,}/g, "\n\n").split(/\r?\n/).map((raw) => {
    const line = printable(raw.replaceAll("\t", "    "));
    const colour = !isDiff ? undefined : line.startsWith("+") ? "green" : line.startsWith("-") ? "red" : undefined;
    return `${paint("dim", "│")} ${colour ? paint(colour, line) : line}`.trimEnd();
  }).join("\n");
}

/** Under `--json`, stdout is kept for the report. */
function screenOf({ flag }: Invocation): typeof Deno.stdout {
  return flag("json") ? Deno.stderr : Deno.stdout;
}

function report(invocation: Invocation, result: Result, lines: readonly Text[], question?: Question): number {
  const approved = result === "approved" ? question?.items.map(({ name }) => name) : [];
  const ok = result !== "declined";
  const message = joinText(lines)[invocation.language];
  invocation.report({ ok, result, task: question?.task?.id, approved, message }, lines);
  return ok ? 0 : 2;
}

/** `confirm()` would turn down "yes". A terminal hands over one line for each read. */
function ask(invocation: Invocation, { task, items }: Question): boolean {
  const { language, paint } = invocation;
  for (const item of items.filter(({ text }) => text)) {
    invocation.say(`${paint("bold", item.summary[language])}\n${quoted(invocation, item)}\n`);
  }
  invocation.say(paint("bold", say.heading(task?.id)[language]));
  for (const { summary } of items) invocation.say(`  ${summary[language]}`);
  emit(screenOf(invocation), say.question[language]);
  const line = new Uint8Array(4096);
  return /^\s*y(?:es)?\s*$/i.test(new TextDecoder().decode(line.subarray(0, Deno.stdin.readSync(line) ?? 0)));
}

export const command: Command = {
  args: "[...what]",
  summary: approveHelp.summary,
  options: {
    "--skip <reason>": approveHelp.skip,
    "--inherit <reason>": approveHelp.inherit,
    "--reason <text>": approveHelp.reason,
    "--task <id>": taskOption,
  },
  reports: true,
  examples: [
    "gatepost approve 01-07",
    'gatepost approve 05-06 --skip "a one-line change"',
    "gatepost approve 08-09 review",
    "gatepost approve release",
    'gatepost approve waiver --reason "fix a typo"',
  ],
  async run(invocation: Invocation): Promise<number> {
    const project = invocation.project();
    const options = Object.fromEntries(REQUEST_OPTIONS.map((name) => [name, invocation.value(name)]));
    const request: Request = { ...options, words: invocation.args };
    const onTerminal = Deno.stdin.isTerminal() && screenOf(invocation).isTerminal();
    if (!onTerminal || isAgentTerminal(invocation.machine)) {
      if (await claimDialog(project, request)) return report(invocation, "left_to_hook", [say.leftToHook]);
      checkRequest(project, request);
      throw new Fault("approval_needs_person", say.needsTerminal, say.personRuns(approveCommand(request)), 2);
    }
    const question = await prepareQuestion(project, request);
    const asks = question.items.length > 0;
    if (asks) {
      if (!ask(invocation, question)) return report(invocation, "declined", [say.declined], question);
      await recordAnswer(project, { ...request, task: question.task?.id }, question.digest, "terminal");
    }
    return report(invocation, asks ? "approved" : "nothing_to_approve", await outcome(project, question), question);
  },
};
