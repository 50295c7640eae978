import type { Run } from "./run.ts";
import { among, isKnown, TEXT } from "./value.ts";

// Programs agree on the words for a question. One that is installed and that no table knows goes by those words.

const ASKING =
  "list ls show status info describe view cat log logs history diff search find inspect version whoami stats top tree " +
  "explain why outdated current print ping help doctor ps events members details health summary usage tail head count " +
  "which where lookup versions graph deps dependencies blame compare whois peek ready quota read";
const CHECKING = "check validate lint verify audit scan analyze analyse vet typecheck";
const CHANGING =
  "add create new init make generate gen build install uninstall remove rm del delete drop destroy purge prune clean clear " +
  "reset restore revert set unset put write save edit update upgrade fix format fmt apply patch import export copy cp " +
  "move mv rename touch tee link ln sync pull push clone fetch download upload extract convert run exec x start stop restart " +
  "kill commit publish release deploy merge migrate append insert replace enable disable use record dump sh bash sed node python " +
  "python3 perl ruby npm npx pnpm yarn git xargs env sudo shell sandbox";

const WRITING_OPTION =
  /^(?:-[a-z]*[oOwi]|--?(?:[\w-]*-)?(?:out\w*|write|fix|autofix|in-?place|save|update|export|report|dest\w*|to|apply|delete|remove|prune|clear|clean|force|exec|init|create|generate|install|download|baseline|repair|overwrite|add|edit|move|set|[lL]og-?file)(?:-[\w-]*)?)(?:=(.*))?$/;
const FORMATS =
  /^(?:-|json\w*|ya?ml|table|wide|text|plain|name|tsv|csv|xml|raw|short|pretty|stdout|jsonpath=.*|go-template=.*)$/;

const PLAIN_QUESTION =
  /^(?:[a-z][a-z-]*\n){0,2}(?:--?help|-h)$|^(?:--?version|-V|--info|--status|--(?:list|show|print)(?:-[a-z-]+)?)$/;

const READING_NAME = /(?:grep|stat|info|viewer|csvlook)$|^ls(?!ync)[a-z]+$/;
const CHECKING_NAME =
  /(?:lint(?:er)?|check(?:er)?|validat(?:e|or)|audit|scan(?:ner)?)(?:-cli)?$|^(?:check|validate|lint)-/;

/** Whether an option may make a program write. `-o json` only chooses how to print. */
export function mayWrite(words: readonly string[], harmless = ""): boolean {
  return words.some((word, at) => {
    const [option, attached] = among(harmless, word.replace(/=.*/s, "")) ? [] : WRITING_OPTION.exec(word) ?? [];
    const prints = /^(?:-o|--out(?:put)?(?:-format)?|--report-format)(?:=|$)/.test(word) &&
      FORMATS.test(attached ?? words[at + 1] ?? "");
    return word.startsWith(TEXT) || option !== undefined && !prints;
  });
}

/** The subcommands at the start, with those such as `db:migrate:status` and `list-users` as one word each. */
function leadingVerbs(words: readonly string[]): string[] {
  const verbs: string[] = [];
  for (const [at, word] of words.entries()) {
    if (word === "--" || verbs.length === 4) break;
    // What follows a long option is most often its value.
    if (/^--[^=]+$/.test(words[at - 1] ?? "")) continue;
    if (/^[a-z][a-z\d:_-]*$/.test(word)) verbs.push(word);
    else if (!word.startsWith("-") && !words[at - 1]?.startsWith("-")) break;
  }
  return verbs;
}

function verbAction(run: Run): "read" | "lint" | undefined {
  const verbs = leadingVerbs(run.args);
  for (const [at, verb] of verbs.entries()) {
    const parts = verb.split(/[:-]|(?<=^list)_/);
    const word = (verb.includes(":") ? parts.at(-1) : among(`${ASKING} get`, parts[0] ?? "") ? parts[0] : verb) ?? "";
    const next = verbs[at + 1] ?? "";
    if (run.name === "gcloud" && word === "run") continue;
    // `log clear` and `history delete` are no questions, and `get` may fetch a file.
    if (among(CHANGING, word) && !among("status list", next) || among("run exec x rm mv cp touch tee sh bash", word)) {
      return undefined;
    }
    const fetches = word === "get" &&
      (at === run.args.length - 1 || run.args.some((arg) => /\w[/.]\w+|:\/\//.test(arg)));
    if (fetches || !among(`${ASKING} ${CHECKING} get`, word)) continue;
    if (among(CHANGING, next) || parts.slice(1).some((part) => !verb.includes(":") && among(CHANGING, part))) {
      return undefined;
    }
    return run.kind(verb) === "file" ? undefined : among(CHECKING, word) ? "lint" : "read";
  }
  return undefined;
}

/** What a command does by the usual meaning of its words. Nothing when they are not those of a question. */
export function usualAction(run: Run): "read" | "lint" | undefined {
  const { name, args } = run;
  if (PLAIN_QUESTION.test(args.join("\n"))) {
    return "read";
  }
  if (!isKnown(name) || mayWrite(args)) return undefined;
  // It may still be a wrapper that only sounds like a question.
  run.opaque = true;
  const byName = CHECKING_NAME.test(name) ? "lint" : READING_NAME.test(name) ? "read" : undefined;
  return verbAction(run) ?? (leadingVerbs(args).some((verb) => among(CHANGING, verb)) ? undefined : byName);
}
