/** The subcommand of a call of Gatepost; nothing when it only asks for help. */
export function ownVerb({ args }: GatepostEffect): string | undefined {
  return args.includes("--help") || args.includes("-h") ? undefined : args[0];
}

export function exceeds(action: Action, limit: Action): boolean {
  return ACTIONS.indexOf(action) > ACTIONS.indexOf(limit);
}

/** What a file tool would make of a file, given its present text. Nothing when that cannot be told. */
export type Rewrite = (before: string) => string | undefined;

/** A test of `find` that an entry has passed, or failed if it is negated. */
export interface EntryTest {
  readonly of: "name" | "path" | "type" | "empty" | "larger";
  /** It holds when any of them does. */
  readonly values: readonly string[];
  readonly negated: boolean;
}

/** What is certain of the entries that `find`, a glob or a pathspec picks from a tree. */
export interface Selection {
  /** The tree's top as the command names it, which is how `-path` sees it. */
  readonly from?: string;
  readonly depth?: number;
  readonly tests: readonly EntryTest[];
}

export interface WriteEffect {
  readonly kind: "write";
  /** Absolute and real. */
  readonly path: string;
  /** A tree is the path and anything below it. */
  readonly reach: "file" | "tree";
  /**
   * - `edit`: creates, or changes content or mode.
   * - `mkdir`: creates an empty directory.
   * - `remove`: deletes or moves away.
   * - `format`: a formatter, a lint fixer or a grant of permissions, which keeps a file's meaning.
   * - `restore`: Git puts back tracked content, from `source` if the command names one.
   * - `clean`: Git deletes untracked files; `clean-ignored` takes ignored ones too.
   */
  readonly change: "edit" | "mkdir" | "remove" | "format" | "restore" | "clean" | "clean-ignored";
  readonly source?: string;
  /** The ignore patterns that a clean is given with `-e`. */
  readonly excludes?: readonly string[];
  readonly selection?: Selection;
  /** Only file tools say what they write. */
  readonly rewrite?: Rewrite;
}

/** A program of the table that is neither a read nor a write with known targets. */
export interface RunEffect {
  readonly kind: "run";
  /**
   * - `test`: runs tests. `lint`: a check-only linter or type checker, or a test runner that runs no tests.
   * - `build`: the builds, dev servers and remote calls (`gh`, `curl`) that only `proposals` allows without a plan.
   * - `spec`: Spec Kit or OpenSpec. `openlogos`: that tool. `allowed`: a prefix in `commands.allow`.
   */
  readonly role: "test" | "lint" | "build" | "spec" | "openlogos" | "allowed";
  /** After wrappers such as `npx` or `uv run`; the first word is the program's lower-case base name. */
  readonly argv: readonly string[];
  readonly cwd: string;
}

/** `git add` and the index half of `git rm`, `git mv` and `git restore --staged`. */
export interface StageEffect {
  readonly kind: "stage";
  readonly cwd: string;
  /** Git pathspecs, relative to `cwd`; `:/` for the whole worktree. Nothing when they cannot be told. */
  readonly pathspecs: readonly string[] | undefined;
  /** `add` takes new and changed files, `update` only tracked ones; `other` removes, moves or unstages. */
  readonly mode: "add" | "update" | "other";
}

export interface CommitEffect {
  readonly kind: "commit";
  /** After `cd` and `-C`; nothing when it cannot be told. */
  readonly cwd: string | undefined;
  /** Reached through a wrapper, an alias, a variable, a function or a nested shell. */
  readonly wrapped: boolean;
  /** An option or variable may point Git at another repository, index or configuration. */
  readonly redirected: boolean;
  /** `--no-verify`, `-n`, or an override of the hooks path. */
  readonly skipsHooks: boolean;
  /** What goes in: the index, every tracked file (`-a`), only `pathspecs`, both (`-i`), or what cannot be told. */
  readonly takes: "index" | "all" | "only" | "include" | "unknown";
  readonly pathspecs: readonly string[];
  readonly amend: boolean;
}

/** Any other Git command that is not a read. Forms that edit or discard working files add write effects. */
export interface GitEffect {
  readonly kind: "git";
  /** `history` may create commits or move refs: merge, pull, rebase, cherry-pick, revert, am, reset and plumbing. */
  readonly role: "history" | "push" | "tag" | "other";
  readonly verb: string;
  /** The words after the verb. */
  readonly args: readonly string[];
  readonly cwd: string | undefined;
  /** It sets or overrides `core.hooksPath`, or passes `--no-verify`. */
  readonly skipsHooks: boolean;
}

export interface ReleaseEffect {
  readonly kind: "release";
  /** Program and verb, such as `npm publish`. */
  readonly name: string;
  readonly cwd: string | undefined;
  /** An option switches the project, or a wrapper such as `sudo` hides it. */
  readonly redirected: boolean;
}

/** A call of Gatepost itself. */
export interface GatepostEffect {
  readonly kind: "gatepost";
  readonly args: readonly string[];
  readonly cwd: string | undefined;
}

/** Something that was not proven to be anything else. */
export interface UnknownEffect {
  readonly kind: "unknown";
  /** `program`: not in the table, or used in a way that runs code. `target`: a write to a path that cannot be told. */
  readonly why: "program" | "target" | "syntax" | "limit" | "input";
  /** A program's name, safe to log. */
  readonly program: string;
  /** Its words, inline script and heredoc, searched for the names of guarded files. Never stored. */
  readonly text: string;
}

/** A tool that is judged whole: one named in `tools`, a CodeGuard tool, or one that we do not know. */
export interface ToolEffect {
  readonly kind: "tool";
  readonly name: string;
  readonly action: Action | "unclassified" | "unscoped";
}

/** A read has no effect. */
export type Effect =
  | WriteEffect
  | RunEffect
  | StageEffect
  | CommitEffect
  | GitEffect
  | ReleaseEffect
  | GatepostEffect
  | UnknownEffect
  | ToolEffect;

/** All that one tool call does. */
export interface Call {
  readonly effects: readonly Effect[];
  /** A shell call's top-level commands, split at `;`, `&&`, `||` and newlines, as typed. Never stored. */
  readonly commands: readonly string[];
  /**
   * A shell call that is one simple command in the foreground: no list, pipe, file redirection or nested shell.
   * A heredoc on stdin, `2>&1` and `"$(cat <<'EOF' …)"` leave it direct.
   */
  readonly direct: boolean;
}

/** From the least gated to the most. */
export const ACTIONS = ["read", "spec_write", "test_write", "code_write", "git_commit", "release"] as const;
export type Action = typeof ACTIONS[number];
