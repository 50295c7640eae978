import { pathWithin } from "../core/paths.ts";
import type { Run } from "./run.ts";
import { among, isAbsolute, isKnown, NAME } from "./value.ts";

/** Where a project's package manager puts the programs that it installs. */
export function isToolDirectory(path: string): boolean {
  return /(?:^|\/)(?:node_modules\/\.bin|vendor\/bin|\.?(?:venv|env)[\w.-]*\/(?:bin|Scripts))\/?$/.test(path);
}

/** A program there was installed by the person: an agent can put its own in the project and in temporary folders. */
export function isInstalled(run: Run, path: string): boolean {
  const { root, machine } = run.context;
  const holds = (directory: string, real: string): boolean =>
    pathWithin(machine.platform, run.real(directory) ?? directory, real) !== undefined;
  // A container may keep the home in a temporary folder.
  const isOpen = (directory: string, real: string): boolean =>
    holds(directory, real) && (directory === root || !holds(machine.home, real) || holds(machine.home, directory));
  const open = [root, run.analysis.temporaryDirectory, "/tmp", "/var/tmp", "/private/tmp", "/dev", "/proc"];
  return [run.real(path), run.real(path, false)].every((real) =>
    real !== undefined && !run.analysis.files.isChanged(real) && !open.some((directory) => isOpen(directory, real))
  );
}

function isSafePath(run: Run, value: string): boolean {
  return value.split(/:(?![/\\](?<=(?:^|:)[A-Za-z]:.))/).every((entry) =>
    entry.startsWith(NAME) || entry.startsWith("~/") || isToolDirectory(entry) ||
    isAbsolute(entry) && isInstalled(run, entry)
  );
}

/** Variables that make a program load or run other code, or take further options: whom they affect, and safe values. */
function riskyVariables(): readonly (readonly [variable: RegExp, programs: RegExp, safe?: RegExp])[] {
  return [
    [/^(?:LD_(?:PRELOAD|AUDIT|DEBUG_OUTPUT)|DYLD_INSERT_LIBRARIES|BASH_ENV|BASH_FUNC_.*|PS4|GCONV_PATH)$/, /^/],
    [/^(?:ENV|ZDOTDIR|SHELLOPTS|BASHOPTS|HOME)$/, /^(?:ba|z|da|k)?sh$/],
    [
      /PAGER$|^(?:LESSOPEN|LESSCLOSE|MANOPT|BROWSER|GH_BROWSER)$/,
      /^(?:git|gh|glab|man|less|more|bat)$/,
      /^(?:cat|less|more|head)(?: -\w+)*$/,
    ],
    [/^(?:GIT_(?:SEQUENCE_)?EDITOR|EDITOR|VISUAL)$/, /^(?:git|gh)$/, /^(?:true|:|cat|vim?|nano)$/],
    [
      /^GIT_(?:EXTERNAL_DIFF|SSH|SSH_COMMAND|ASKPASS|EXEC_PATH|PROXY_COMMAND|TEMPLATE_DIR|ALLOW_PROTOCOL)$|^SSH_ASKPASS$/,
      /^(?:git|gh)$/,
      /^ssh(?: -o ?(?:BatchMode|StrictHostKeyChecking|ConnectTimeout)=[\w-]+| -[vq]+| -i [\w~./-]+)*$/,
    ],
    [/^GIT_CONFIG|^(?:HOME|XDG_CONFIG_HOME)$/, /^(?:git|gh)$/, /^(?:\/dev\/null|true)$|^1$(?<!.)/],
    [/^GIT_TRACE/, /^(?:git|gh)$/, /^(?:[012]|true|false)$/],
    [
      /^(?:RIPGREP_CONFIG_PATH|TAR_OPTIONS|TAPE|UNZIP|UNZIPOPT|ZIPOPT|GZIP|XZ_OPT|CURL_HOME|WGETRC|RSYNC_RSH|SSLKEYLOGFILE)$/,
      /^(?:rg|tar|unzip|zip|gzip|xz|curl|wget|rsync)$/,
    ],
    [
      /^(?:POSIXLY_CORRECT|SIMPLE_BACKUP_SUFFIX|VERSION_CONTROL)$/,
      /^(?:sed|cp|mv|ln|install|patch|rm|touch|tee|uniq)$/,
    ],
    [/^PERL5?(?:OPT|LIB|DB)$/, /^perl$/],
    [
      /^NODE_OPTIONS$|^npm_config_(?:script_shell|node_options|userconfig|call)$/i,
      /^(?:node|np[mx]|pnpm|yarn|jest|vitest|mocha|tsc|eslint|prettier)$/,
      /^(?: ?--(?:max[-_]old[-_]space[-_]size=\d+|experimental-[a-z-]*(?:modules|types)|no-[a-z-]+|trace-warnings|enable-source-maps))+$/,
    ],
    [
      /^(?:PYTEST_ADDOPTS|PYTEST_PLUGINS|PYTHONHOME|PYTHONINSPECT|COVERAGE_FILE)$/,
      /^(?:py|coverage)/,
      /^(?: ?-[qvxs]+)+$/,
    ],
    [/^GOFLAGS$/, /^go/, /^(?: ?-(?:mod=(?:vendor|readonly)|count=\d+|tags=[\w,]+|buildvcs=\w+|race|v))+$/],
    [/^(?:RUSTC(?:_\w*WRAPPER)?|CARGO_\w+_(?:RUNNER|LINKER|WRAPPER)|MAKEFLAGS|MAKEFILES)$/, /^(?:cargo|g?make)$/],
    [
      /^(?:UPDATE_(?:SNAPSHOTS?|GOLDEN|EXPECT)|INSTA_UPDATE)$/,
      /^(?:cargo|go|np[mx]|pnpm|yarn|jest|vitest|pytest)$/,
      /^(?:0|no|false)$/,
    ],
  ];
}

/** Variables that name a file or a folder to write, with the programs that do so. */
const OUTPUTS: Readonly<Record<string, string>> = {
  GIT_INDEX_FILE: "git",
  NODE_V8_COVERAGE: "node",
  NODE_COMPILE_CACHE: "node",
  PYTHONPYCACHEPREFIX: "python python3",
};

/** Reports what the variables that the command has set add to the program's row, or that the row no longer holds. */
export function applyVariables(run: Run): void {
  for (const [name, { values: [value] }] of run.frame.state.variables) {
    if (value === undefined || !/^(?:[A-Z]|npm_)\w+$/.test(name) || among("OLDPWD GIT_CONFIG_NOSYSTEM", name)) continue;
    if (among(OUTPUTS[name], run.name)) run.write(value, { reach: run.name === "git" ? "file" : "tree" });
    const risky = name === "PATH"
      ? !isSafePath(run, value)
      : riskyVariables().some(([variable, programs, safe]) =>
        variable.test(name) && programs.test(run.name) && value !== "" && !(isKnown(value) && safe?.test(value))
      );
    if (!risky) continue;
    run.unknown();
    if (name !== "PATH") run.mentions(`${run.name} ${value}`);
  }
}
