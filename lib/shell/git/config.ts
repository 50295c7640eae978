import type { Arguments } from "../options.ts";
import type { Row } from "../row.ts";
import type { Run } from "../run.ts";
import { among, isKnown, NAMES } from "../value.ts";
import { report } from "./call.ts";

/** Settings that cannot make Git run a program or write a file. */
export function isHarmlessSetting(key: string, value: string): boolean {
  if (/^(?:core\.pager|pager\.\w+)$/.test(key)) return /^(?:|cat|less|more|false|true|off|no)$/.test(value);
  if (/^(?:core|sequence)\.editor$/.test(key)) return among("true : cat", value);
  if (among("core.fsmonitor diff.external credential.helper", key)) return value === "" || value === "false";
  if (key === "format.outputdirectory") return false;
  return /^(?:alias|user|author|committer|color|advice|log|status|grep|blame|column|i18n|format|pretty|safe|gc|pack|index|feature|rerere|branch|pull|push|fetch|rebase|commit|tag|http|maintenance|versionsort)\./
    .test(key) ||
    /^core\.(?:quotepath|abbrev|autocrlf|safecrlf|eol|filemode|ignorecase|whitespace|longpaths|hookspath|commentchar|untrackedcache|preloadindex|symlinks|excludesfile|attributesfile)$/
      .test(key) ||
    /^(?:diff|merge)\.(?!(?:gui)?tool$|external$)\w+$|^(?:init\.defaultbranch|protocol\.version|protocol\.file\.allow|gpg\.ssh\.allowedsignersfile)$/
      .test(key);
}

function config(run: Run, args: Arguments): void {
  const modern = among("get list set unset edit rename-section remove-section", args.operands[0] ?? "");
  const [verb = "", key = "", value] = modern ? args.operands : ["", ...args.operands];
  const changes = args.has("-e --edit --add --unset --unset-all --replace-all --rename-section --remove-section");
  const asks = args.has("-l --list --get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool");
  run.output = NAMES;
  if (!changes && (modern ? among("get list", verb) : asks || value === undefined)) return;
  const name = key.toLowerCase();
  if (name.startsWith("alias.") && value !== undefined) run.analysis.aliases.set(name.slice("alias.".length), value);
  for (const path of args.values("-f --file")) run.write(path);
  report(run, "other", name === "core.hookspath" || !isKnown(name) || name === "core");
}

export const CONFIG: Row = {
  values: "-f -t --file --blob --type --default --comment --value",
  flags: "--edit --add --unset --unset-all --replace-all --rename-section --remove-section --get --list",
  does: config,
};
