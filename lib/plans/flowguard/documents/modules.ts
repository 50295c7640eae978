import type { Disk } from "../../../core/disk.ts";
import { entriesOf, jsonObject } from "../../../core/json.ts";

const MAX_DEPTH = 4;
const SKIPPED = [".git", "node_modules", "target", "dist", "build", ".idea", "vendor", ".venv", "__pycache__"];
const STACKS: readonly (readonly [manifest: string, stack: string])[] = [
  ["pom.xml", "java-spring"],
  ["build.gradle", "java-spring"],
  ["build.gradle.kts", "java-spring"],
  ["package.json", "node"],
  ["Cargo.toml", "rust"],
  ["go.mod", "go"],
];

export interface Module {
  readonly name: string;
  readonly stack: string;
}

function nodeStack(manifest: string): string {
  const file = jsonObject(manifest);
  const names = [file?.dependencies, file?.devDependencies].flatMap(entriesOf).map(([name]) => name);
  const uses = (prefix: string): boolean => names.some((name) => name.startsWith(prefix));
  return uses("vue") ? "vue3" : uses("react") ? "react" : "node";
}

export function kebabCase(name: string): string {
  return name.toLowerCase().split(/[^\p{L}\p{N}]+/u).filter(Boolean).join("-");
}

/** The folders that hold a build manifest, each of which needs a section in the coding standards. */
export function detectModules(disk: Disk, root: string): Module[] {
  const walk = (directory: string, name: string, depth: number): Module[] => {
    const entries = disk.list(directory);
    const [manifest, kind] = STACKS.find(([file]) => entries.includes(file)) ?? [];
    const stack = kind === "node" ? nodeStack(disk.readText(`${directory}/${manifest}`) ?? "") : kind;
    const folders = depth === MAX_DEPTH
      ? []
      : entries.filter((entry) => !SKIPPED.includes(entry) && disk.kind(`${directory}/${entry}`) === "directory");
    const below = folders.flatMap((entry) => walk(`${directory}/${entry}`, kebabCase(entry), depth + 1));
    return stack ? [{ name, stack }, ...below] : below;
  };
  return [...new Map(walk(root, "app", 0).map((module) => [`${module.name} ${module.stack}`, module])).values()];
}
