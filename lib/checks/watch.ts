import { dirname } from "pathe";
import { orAbsent } from "../core/disk.ts";
import { realPath } from "../core/paths.ts";
import { nameIn } from "../git/file_table.ts";
import { type Survey, surveyProject } from "../git/survey.ts";
import type { NamedCheck } from "../project/checks_config.ts";
import type { Project } from "../project/project.ts";
import { gitDirectoryOf } from "../project/root.ts";
import type { Site } from "./checkout.ts";
import { changedBetween } from "./manifest.ts";
import * as say from "./messages.ts";
import { type CheckOutcome, failure, runCheck, type Turn } from "./run.ts";
import { Scopes } from "./scopes.ts";

/** The project's files at one moment. */
export interface Look {
  readonly survey: Survey;
  readonly files: Scopes;
  /** When it began, in milliseconds since the epoch. */
  readonly at: number;
}

/** What happened to some files between two looks that found the same content. */
export interface Disturbance {
  /** The files that were written; or, failing those, the folders in which Git may have added and removed some. */
  readonly paths: readonly string[];
  /** Git stashed, reset or switched meanwhile, and files were written. */
  readonly byGit: boolean;
}

/** Looks at a project again and again while its checks run. Checks that end together share one look. */
export class Watch {
  #latest: Promise<Look> | undefined;
  #next: Promise<Look> | undefined;

  constructor(readonly project: Project) {}

  /** The newest look, or a first one. */
  latest(): Promise<Look> {
    return this.#latest ??= this.#look();
  }

  /** A look that begins no earlier than this call. */
  again(): Promise<Look> {
    return this.#next ??= Promise.allSettled([this.#latest]).then(() => {
      this.#next = undefined;
      return this.#latest = this.#look();
    });
  }

  async #look(): Promise<Look> {
    const at = Date.now();
    const survey = await surveyProject(this.project);
    return { survey, files: new Scopes(survey.files.lines(), survey.plans), at };
  }

  /** A stash and its pop leave the content as it was, but not the times of the files, nor those of Git's own. */
  disturbance({ files, at }: Look, when: readonly string[] | undefined): Disturbance {
    const { machine, root, worktree = root } = this.project;
    const now = Date.now();
    const isRecent = (path: string): boolean => {
      const info: { mtime: Date | null; ctime?: Date | null } | undefined = orAbsent(() => Deno.lstatSync(path));
      return [info?.mtime, info?.ctime].some((time) => time && time.getTime() > at && time.getTime() <= now);
    };
    const names = files.select(when).map(nameIn);
    const paths = names.filter((name) => isRecent(`${root}/${name}`));
    const own = gitDirectoryOf(machine, worktree);
    const shared = realPath(machine, own, machine.disk.readText(`${own}/commondir`)?.trim() ?? ".");
    const gitMoved = [`${own}/HEAD`, `${own}/logs/HEAD`, `${shared}/refs`, `${shared}/reftable`].some(isRecent);
    if (paths.length > 0 || !gitMoved) return { paths, byGit: gitMoved };
    const folders = new Set(names.map((name) => dirname(name)));
    for (const folder of folders) folders.add(dirname(folder));
    return { paths: [...folders].filter((name) => isRecent(`${root}/${name}`)), byGit: false };
  }
}

/** Runs a check on what `before` shows. A pass stands only if the check's files are the same afterwards. */
export async function runWatched(
  site: Site,
  watch: Watch,
  before: Look,
  check: NamedCheck,
  turn: Turn,
): Promise<CheckOutcome> {
  const { name, when } = check;
  if (when && before.files.select(when).length === 0) {
    return failure(say.matchesNothing(when), say.mendKey(name, "when"));
  }
  const outcome = await runCheck(site, check, turn);
  // Even a failed run may have written files, which the next check must start from.
  const changed = turn.interrupted.aborted ? [] : changedIn(before, await watch.again(), when);
  return outcome.result === "pass" && changed.length > 0
    ? failure(say.changedMeanwhile(changed), say.ignoreOutputs(name))
    : outcome;
}

export function changedIn(before: Look, after: Look, when: readonly string[] | undefined): string[] {
  return before === after
    ? []
    : changedBetween(before.files.select(when).join("\0"), after.files.select(when).join("\0"));
}
