import assert from "node:assert/strict";
import { codeGuardOutcome } from "../../lib/checks/codeguard.ts";

const item = (fields) => ({ language: "go", status: "PASS", passed: true, exit_code: 0, ...fields });
const result = (receipt, fields) => ({ content: [{ type: "text", text: JSON.stringify(receipt) }], ...fields });

const CASES = [
  ["passes a clean receipt", result([item()]), "pass"],
  ["passes the languages asked for", result([item(), item({ language: "c" })]), "pass", ["c", "go"]],
  ["reads auto_fix under its key", result({ check: [item()] }), "pass", undefined, "auto_fix"],
  ["doubts auto_fix without that key", result([item()]), "warning", undefined, "auto_fix"],
  ["fails on one FAIL", result([item(), item({ language: "c", status: "FAIL", passed: false })]), "fail"],
  ["doubts UNVERIFIED", result([item({ status: "UNVERIFIED", passed: false })]), "warning"],
  ["doubts a PASS that exited 1", result([item({ exit_code: 1 })]), "warning"],
  ["doubts a boolean given as text", result([item({ passed: "true" })]), "warning"],
  ["doubts an empty list", result([]), "warning"],
  ["doubts a repeated language", result([item(), item()]), "warning"],
  ["doubts other languages than asked for", result([item()]), "warning", ["go", "c"]],
  ["doubts an error", result([item()], { isError: true }), "warning"],
  ["doubts two blocks", { content: [...result([item()]).content, ...result([item()]).content] }, "warning"],
  ["doubts what is not JSON", { content: [{ type: "text", text: "PASS" }] }, "warning"],
];
for (const [behaviour, raw, want, languages, tool = "check_code_style"] of CASES) {
  Deno.test(`codeGuardOutcome() ${behaviour}`, () => assert.equal(codeGuardOutcome(tool, languages, raw).result, want));
}
