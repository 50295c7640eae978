import type { Run } from "../run.ts";
import { NAME, TEXT } from "../value.ts";

export const MAX_SCRIPT = 64 * 1024;

/** A call that starts a program, with the literal command or list of words that it is given. */
const STARTS =
  /(?:\b(?:system|exec\w{0,10}|spawn\w{0,4}|run|call|check_\w{4,6}|[pP]open|Command|qx)\s?\(?\s{0,40}\[?\s{0,40}f?["'`]|`)((?:git|npm|pnpm|yarn|cargo|twine|gh|gatepost)\b[^\n)\]`]{0,200})/g;

/** A script that is not understood may still show a commit or a release that it starts. */
export function unknownScript(run: Run, script: string): void {
  run.unknown();
  if (run.analysis.close && script === run.input) run.mentions(`${run.name} ${script}`);
  for (const [start, command = ""] of script.matchAll(STARTS)) {
    // Only Perl, Ruby and PHP run what is in backticks.
    if (start.startsWith("`") && !/^(?:perl|ruby|php)$/.test(run.name)) continue;
    run.analysis.search(() => run.shell(command.replace(/["',[\\]/g, " ")));
  }
}

/** Reports the files that an inline script writes, given the reader of its language. */
export function inlineScript(run: Run, script: string, writesOf: (script: string) => string[] | undefined): void {
  const writes = script.length > MAX_SCRIPT || script.includes(TEXT) ? undefined : writesOf(script);
  if (!writes) unknownScript(run, script);
  for (const path of writes ?? []) run.write(path);
  // Such scripts are often asked where a library lies.
  if (
    writes && /__file__|__path__|getcwd|get_?(?:path|site)|sys\.(?:prefix|executable)|require\.resolve/.test(script)
  ) run.output = NAME;
}
