import * as z from "zod/mini";
import { type Finding, finding, type Problem } from "../../core/fault.ts";
import { printable, type Text } from "../../core/text.ts";
import { hooksBeforeTools, mapOf, optionalKeys, plainJsonFlaw, schemaFlaw } from "../guarded.ts";
import { isWired } from "../host.ts";
import { wireJson } from "../json_hooks.ts";
import { allButReads, type Setup, supervisorEvents, toolEvents, usualEvents, type WiringJob } from "../setup.ts";
import { cursor } from "./host.ts";

const HEAD = { version: 1 };

/** One entry that it cannot read is reported to silence the whole file. */
const HOOKS_FILE = z.object({
  version: z.int().check(z.positive()),
  hooks: mapOf(z.array(z.intersection(
    z.union([z.object({ command: z.string() }), z.object({ type: z.literal("prompt"), prompt: z.string() })]),
    z.object({
      ...optionalKeys("type", z.enum(["command", "prompt"])),
      ...optionalKeys("matcher", z.string()),
      ...optionalKeys("timeout", z.number().check(z.positive())),
      ...optionalKeys("loop_limit", z.nullable(z.number())),
      ...optionalKeys("failClosed", z.boolean()),
    }),
  ))),
});

const BEFORE = "preToolUse";

const unverified: Text = {
  en: "Cursor's wiring follows its documents and is unverified. Use Cursor once, then run: gatepost doctor",
  zh: "Cursor 的接入依据其文档编写，尚未验证。请先使用一次 Cursor，然后运行：gatepost doctor",
};

const linked = (path: string): Problem => ({
  message: {
    en: `${printable(path)} is a symlink, and Cursor is reported to skip such a file.`,
    zh: `${printable(path)} 是符号链接，据报告 Cursor 会跳过这样的文件。`,
  },
  fix: { en: "Replace the link with a copy of the file.", zh: "请用该文件的副本替换此链接。" },
});

function wire(job: WiringJob): void {
  if (job.install && !isWired(cursor, job.site)) job.note(unverified);
  wireJson(job, ({ event, matcher, command, seconds }) => (
    { command, matcher, timeout: seconds, failClosed: event === BEFORE || undefined }
  ), HEAD);
}

export const setup: Setup = {
  programs: ["cursor", "cursor-agent"],
  windowsShell: "powershell",
  usersShell: true,
  events: [
    ...toolEvents([BEFORE, "postToolUse", "postToolUseFailure"], undefined, allButReads(cursor)),
    ...usualEvents("sessionStart", "beforeSubmitPrompt", "stop"),
    ...supervisorEvents("preCompact", "sessionEnd"),
  ],
  wire,
  flaw: (_path, text, settings) => plainJsonFlaw(text) ?? schemaFlaw(HOOKS_FILE, settings),
  guarded: hooksBeforeTools,
  diagnose({ site }): Finding[] {
    const path = cursor.wired(site);
    return site.machine.disk.kind(path) === "symlink" ? [finding("settings_dropped", linked(path))] : [];
  },
};
