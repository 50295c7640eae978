import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { resolve } from "pathe";
// @ts-types="@types/picomatch"
import picomatch from "picomatch";
import { type Disk, orAbsent } from "../core/disk.ts";
import { causeOf } from "../core/fault.ts";
import type { Text } from "../core/text.ts";
import type { Project } from "../project/project.ts";
import * as say from "./messages.ts";
import { isNodeTestFile, parentsAmong, type TestCount } from "./runners.ts";
import { totalOf } from "./summary.ts";

const FAILURES = ["failure", "error"];

function childrenOf({ children }: XmlElement): XmlElement[] {
  return children.filter((child) => child instanceof XmlElement);
}

function casesIn(element: XmlElement): XmlElement[] {
  return element.name === "testcase" ? [element] : childrenOf(element).flatMap(casesIn);
}

/** Counts the cases themselves, since runners disagree on what the totals in the attributes mean. */
export function countReport(xml: string): TestCount {
  // Runners copy a test's output into the report, with characters that XML forbids.
  // deno-lint-ignore no-control-regex
  const { root } = parseXml(xml.replace(/[\x00-\x08\x0b\x0c\x0e-\x1f\ufeff]|&#x?[\da-f]+;/gi, ""));
  if (!root || !/^testsuites?$/.test(root.name)) throw new Error(`<${root?.name}>`);
  const cases = casesIn(root).map((element) => {
    const marks = childrenOf(element).map(({ name }) => name);
    const { name = "", classname = "", status = "" } = element.attributes;
    const skipped = marks.includes("skipped") || /^(?:notrun|disabled|skipped)$/.test(status);
    const isEmptyFile = classname === "test" && isNodeTestFile(name);
    return {
      name: `${classname} ${name}`,
      skipped: skipped || isEmptyFile,
      failed: !skipped && marks.some((mark) => FAILURES.includes(mark)),
    };
  });
  const isParent = parentsAmong(cases.map(({ name }) => name));
  // A suite that could not be loaded has an error of its own, and no case.
  const broken = childrenOf(root).flatMap((child) => child.name === "testsuite" ? childrenOf(child) : [child])
    .filter(({ name }) => FAILURES.includes(name));
  return {
    passed: cases.filter(({ name, skipped, failed }) => !skipped && !failed && !isParent(name)).length,
    failed: cases.filter(({ failed }) => failed).length + broken.length,
  };
}

/** The files below `folder` that a path or a glob names. */
function reportsIn(disk: Disk, folder: string, junit: string): string[] {
  const { base, glob } = picomatch.scan(junit);
  if (!glob) return [resolve(folder, junit)].filter((path) => disk.kind(path) !== "missing");
  const [top, isMatch] = [resolve(folder, base), picomatch(glob, { dot: true })];
  const below = (name: string): string[] =>
    disk.kind(`${top}/${name}`) === "directory"
      ? disk.list(`${top}/${name}`).filter((entry) => entry !== ".git" && entry !== "node_modules")
        .flatMap((entry) => below(name ? `${name}/${entry}` : entry))
      : [name];
  return below("").filter((name) => name && isMatch(name)).map((name) => `${top}/${name}`);
}

function stampOf(path: string): number | undefined {
  return orAbsent(() => Deno.statSync(path))?.mtime?.getTime();
}

/**
 * Notes the reports that are there before a run, and gives the way to read what it wrote: a count, or what is wrong.
 * Reports that it left as they were belong to tests that no longer exist or did not run, and do not count.
 */
export function watchReports({ machine: { disk }, root }: Project, cwd: string, junit: string): () => TestCount | Text {
  // A path from the root is taken too, as `when` is written that way.
  const find = (): string[] => {
    const found = reportsIn(disk, cwd, junit);
    return found.length === 0 && resolve(root, junit).startsWith(`${cwd}/`) ? reportsIn(disk, root, junit) : found;
  };
  const before = new Map(find().map((path) => [path, stampOf(path)]));
  return () => {
    const all = find();
    const written = all.filter((path) => stampOf(path) !== before.get(path));
    if (written.length === 0) return all.length === 0 ? say.noReport(junit) : say.oldReport(junit);
    const counts: TestCount[] = [];
    for (const path of written) {
      try {
        counts.push(countReport(disk.exactText(path) ?? ""));
      } catch (error) {
        return say.brokenReport(path.replace(`${cwd}/`, ""), causeOf(error));
      }
    }
    return totalOf(counts);
  };
}
