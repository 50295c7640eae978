import { isDialogOpen } from "../gate/approval/dialog.ts";
import type { Item } from "../gate/approval/item.ts";
import { outcome } from "../gate/approval/outcome.ts";
import { checkRequest, prepareQuestion, type Question, recordAnswer } from "../gate/approval/question.ts";
import { approveCommand, type Request, REQUEST_OPTIONS } from "../gate/approval/request.ts";
import { isAgentTerminal } from "../hosts/agent_shell.ts";
import { Fault } from "../model/fault.ts";
import * as say from "../model/messages/approvals.ts";
import { approveHelp, taskOption } from "../model/messages/stage_commands.ts";
import { printable } from "../model/text.ts";
import { emit } from "../state/stdio.ts";
import type { Command, Invocation } from "./command.ts";

/** Every line of a user's text stands behind a bar, so that none can pass for a line of the question. */
function quoted({ paint }: Invocation, { text = "", isDiff }: Item): string {
  return text.replace(/^[\ufeff\n]+/, "").trimEnd().replace(/\n{3,}/g, "\n\n").split(/\r?\n/).map((raw) => {
    const line = printable(raw.replaceAll("\t", "    "));
    const colour = !isDiff ? undefined : line.startsWith("+") ? "green" : line.startsWith("-") ? "red" : undefined;
    return `${paint("dim", "│")} ${colour ? paint(colour, line) : line}`.trimEnd();
  }).join("\n");
}

/** `confirm()` would turn down "yes". A terminal hands over one line for each read. */
function ask(invocation: Invocation, { task, items }: Question): boolean {
  const { language, paint } = invocation;
  for (const item of items.filter(({ text }) => text)) {
    invocation.say(`${paint("bold", item.summary[language])}\n${quoted(invocation, item)}\n`);
  }
  invocation.say(paint("bold", say.heading(task?.id)[language]));
  for (const { summary } of items) invocation.say(`  ${summary[language]}`);
  emit(Deno.stdout, say.question[language]);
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
  reports: false,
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
    const onTerminal = Deno.stdin.isTerminal() && Deno.stdout.isTerminal() && !isAgentTerminal(invocation.machine);
    if (!onTerminal) {
      if (!await isDialogOpen(project, request)) {
        checkRequest(project, request);
        throw new Fault("approval_needs_person", say.needsTerminal, say.personRuns(approveCommand(request)), 2);
      }
      invocation.say(say.beingRecorded);
      return 0;
    }
    const question = await prepareQuestion(project, request);
    if (question.items.length > 0) {
      if (!ask(invocation, question)) {
        invocation.say(say.declined);
        return 2;
      }
      await recordAnswer(project, { ...request, task: question.task?.id }, question.digest, "terminal");
    }
    for (const line of await outcome(project, question)) invocation.say(line);
    return 0;
  },
};
