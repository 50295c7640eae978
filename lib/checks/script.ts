import { parse } from "unbash";
import { valueAt } from "../core/json.ts";
import type { Platform } from "../core/paths.ts";
import type { NamedCheck } from "../project/checks_config.ts";

/** The end of each statement whose failure Bash's -e overlooks: `a && b` where `a` fails, and `! a`. */
function overlooked(run: string, node: unknown): number[] {
  if (typeof node !== "object" || node === null) return [];
  const inner = Object.values(node).flatMap((part) => overlooked(run, part));
  const [type, pos, end] = ["type", "pos", "end"].map((key) => valueAt(node, key));
  if (type !== "Statement" || valueAt(node, "background") || typeof end !== "number") return inner;
  const text = run.slice(Number(pos), end);
  // `[ -f x ] && …` is a way to write "if".
  const isList = valueAt(node, "command", "type") === "AndOr" && !/^(?:\[|test )/.test(text);
  return isList || text.startsWith("! ") ? [...inner, end] : inner;
}

/** A script that ends at its first failure. One that does more with `$?` than print it is taken to deal with failures itself. */
function strict(run: string): string {
  if (!/[\n;]/.test(run) || run.replace(/\b(?:echo|printf) [^\n;&|]*/g, "").includes("$?")) return run;
  const ends = overlooked(run, parse(run)).sort((a, b) => b - a);
  return `set -e; ${ends.reduce((text, end) => `${text.slice(0, end)}; (exit $?)${text.slice(end)}`, run)}`;
}

/** Reaches a `go test` that a Makefile or a script runs. Other Go commands ignore a flag that they do not know. */
const VERBOSE_GO = `type -P go >/dev/null && export GOFLAGS="$(GOTOOLCHAIN=local go env GOFLAGS) -test.v"; `;

/** What the shell is given for a check. */
export function scriptOf(platform: Platform, { run, kind, passed, junit }: NamedCheck): string {
  // Without -v, Go says "ok" of a package whose tests were all skipped.
  const countsGo = kind === "tests" && passed === undefined && junit === undefined;
  const command = countsGo ? run.replace(/(?<=^|&& |; )go test(?= |$)/gm, "go test -v") : run;
  if (platform === "windows") return command.split(/\r?\n/).filter((line) => line.trim()).join(" && ");
  return (countsGo ? VERBOSE_GO : "") + strict(command);
}
