import { Fault } from "../core/fault.ts";
import { valueAt } from "../core/json.ts";
import { parseYaml } from "../core/yaml.ts";
import { block, type GitHook, withoutBlock } from "./git_hook_script.ts";

/** Lefthook reads one file of personal settings. */
export const LOCAL_CONFIG = /^\.?lefthook-local\.(?:ya?ml|jsonc?|toml)$/;
export const NEW_LOCAL_CONFIG = "lefthook-local.yml";

const SCRIPT = "gatepost.sh";

/** A script and not a command, because Lefthook skips commands when a push has no files, as for a tag. */
export function lefthookScript(hook: GitHook): string {
  return `.lefthook-local/${hook}/${SCRIPT}`;
}

/** The YAML with our script added to the hook. Nothing when that would break or displace the user's settings. */
export function withJob(config: string, hook: GitHook): string | undefined {
  if (withoutBlock(config, hook) !== config) return config;
  const entry = `scripts: { ${SCRIPT}: { runner: sh${hook === "pre-push" ? ", use_stdin: true" : ""} } }`;
  const own = new RegExp(`^${hook}:.*\\r?\\n(?=( +)[^\\s#])`, "m").exec(config);
  const at = own ? own.index + own[0].length : /^(?:---\r?\n)?/.exec(config)?.[0].length ?? 0;
  const added = own ? block(hook, [entry], own[1]) : block(hook, [`${hook}:`, `  ${entry}`]);
  const text = config.slice(0, at) + added + config.slice(at);
  try {
    return valueAt(parseYaml(NEW_LOCAL_CONFIG, text), hook, "scripts", SCRIPT) ? text : undefined;
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}
