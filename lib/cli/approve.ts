import { claimDialog } from "../approvals/dialog.ts";
import type { Item } from "../approvals/item.ts";
import { heading } from "../approvals/messages.ts";
import { checkRequest, outcome, prepareQuestion, type Question, recordAnswer } from "../approvals/question.ts";
import { approveCommand, type Request, REQUEST_OPTIONS } from "../approvals/request.ts";
import { Fault } from "../core/fault.ts";
import { emit } from "../core/files.ts";
import { joinText, printable, type Text } from "../core/text.ts";
import { isAgentTerminal } from "../hosts/presence.ts";
import { taskOption } from "../plans/flowguard/messages.ts";
import { agendaOf } from "../policy/content.ts";
import type { Command, Invocation } from "../project/command.ts";

const say = {
  question: { en: "Approve? [y/N] ", zh: "是否批准？[y/N] " },
  declined: { en: "Nothing was approved.", zh: "未批准任何内容。" },
  leftToHook: {
    en: "If the person said yes in the host's dialog, the hook records that now. Next: gatepost status",
    zh: "若用户已在宿主对话框中同意，钩子会随即记录。下一步：gatepost status",
  },
  needsTerminal: {
    en: "Only a person can approve, and this is not a person's terminal.",
    zh: "只有用户本人可以批准，而这里不是用户的终端。",
  },
  personRuns: (command: string): Text => ({
    en: `Ask the person to run, in their own terminal: ${command}`,
    zh: `请用户在自己的终端运行：${command}`,
  }),
  approveHelp: {
    summary: {
      en: "Give a person's approval: stages, scope, plan, review, release, waiver or a refusal's id",
      zh: "由用户批准：阶段、scope、plan、review、release、waiver 或某次拒绝的 id",
    },
    skip: { en: "The stages do not apply, for this reason", zh: "这些阶段不适用，并说明理由" },
    inherit: { en: "The stages were settled elsewhere, as this says", zh: "这些阶段沿用已有结论，并说明出处" },
    reason: { en: "Why a waiver is needed", zh: "需要豁免的理由" },
  } as const satisfies Record<string, Text>,
};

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
  invocation.report({ ok, result, task: question?.owner?.id, approved, message }, lines);
  return ok ? 0 : 2;
}

/** `confirm()` would turn down "yes". A terminal hands over one line for each read. */
function ask(invocation: Invocation, { owner, items }: Question): boolean {
  const { language, paint } = invocation;
  for (const item of items.filter(({ text }) => text)) {
    invocation.say(`${paint("bold", item.summary[language])}\n${quoted(invocation, item)}\n`);
  }
  invocation.say(paint("bold", heading(owner?.id)[language]));
  for (const { summary } of items) invocation.say(`  ${summary[language]}`);
  emit(screenOf(invocation), say.question[language]);
  const line = new Uint8Array(4096);
  return /^\s*y(?:es)?\s*$/i.test(new TextDecoder().decode(line.subarray(0, Deno.stdin.readSync(line) ?? 0)));
}

export const command: Command = {
  args: "[...what]",
  summary: say.approveHelp.summary,
  options: {
    "--skip <reason>": say.approveHelp.skip,
    "--inherit <reason>": say.approveHelp.inherit,
    "--reason <text>": say.approveHelp.reason,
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
    const agenda = await agendaOf(invocation.project());
    const options = Object.fromEntries(REQUEST_OPTIONS.map((name) => [name, invocation.value(name)]));
    const request: Request = { ...options, words: invocation.args };
    const onTerminal = Deno.stdin.isTerminal() && screenOf(invocation).isTerminal();
    if (!onTerminal || isAgentTerminal(invocation.machine)) {
      if (await claimDialog(agenda, request)) return report(invocation, "left_to_hook", [say.leftToHook]);
      checkRequest(agenda, request);
      throw new Fault("approval_needs_person", say.needsTerminal, say.personRuns(approveCommand(request)), 2);
    }
    const question = await prepareQuestion(agenda, request);
    if (question.items.length === 0) {
      return report(invocation, "nothing_to_approve", await outcome(agenda, question), question);
    }
    if (!ask(invocation, question)) return report(invocation, "declined", [say.declined], question);
    const answer = await recordAnswer(agenda, { ...request, task: question.owner?.id }, question.digest, "terminal");
    return report(invocation, "approved", await outcome(agenda, answer), question);
  },
};
