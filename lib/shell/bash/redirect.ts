import type { HereDoc, Redirection } from "unbash";
import type { Frame } from "../analysis.ts";
import { Run } from "../run.ts";
import { MAYBE_DASH } from "../state.ts";
import { writePath } from "../targets.ts";
import { single, TEXT } from "../value.ts";
import { expandParts, expandText, expandWords } from "./expand.ts";
import { opensFile } from "./parse.ts";

function heredoc({ body, delimiter, operator }: HereDoc, frame: Frame): string {
  const plain = (): string => body.text.replace(/\\([$`\\])|\\\n/g, "$1");
  const text = delimiter?.quoted ? body.text : body.parts ? expandParts(body.parts, frame) : plain();
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}

/** Reports the files that redirections write, and returns the command's input: a file's at once if `readsInput`. */
export function redirect(redirects: readonly Redirection[], frame: Frame, readsInput = false): string {
  let input = frame.input;
  for (const node of redirects) {
    const descriptor = node.descriptor?.type === "FileDescriptor" ? node.descriptor.value : node.descriptor ? 10 : 0;
    let text = TEXT;
    if (node.type === "HereDoc") text = heredoc(node, frame);
    else if (!node.target) frame.analysis.unknown("syntax", "sh");
    else if (node.type === "HereString") text = `${expandText(node.target, frame)}\n`;
    else if (opensFile(node)) {
      // A file that is open for reading as stdout can be opened again for writing, as /dev/stdout.
      const reads = (node.operator === "<" || node.operator === "<&") && descriptor !== 1 && descriptor !== 2;
      const paths = expandWords([node.target], frame, !reads);
      // Dash takes a pattern here as it stands.
      if (!reads && frame.state.variables.has(MAYBE_DASH)) paths.push(expandText(node.target, frame));
      if (!reads) { for (const path of paths) writePath(frame, "sh", single(path)); }
      else {
        const run = new Run("sh", [], frame);
        text = readsInput ? run.read(paths[0] ?? TEXT) ?? TEXT : run.contents(paths);
      }
      // Bash expands the word after `>&` a second time.
      if (node.operator === ">&" && paths.some((path) => /[*?[$`{~'"\\]/.test(path))) {
        frame.analysis.unknown("target", "sh");
      }
      const [part] = node.target.parts ?? [];
      if (part?.type === "ProcessSubstitution") text = frame.analysis.lastSubstituted;
    }
    if (descriptor === 0 && node.operator.startsWith("<")) input = text;
  }
  return input;
}

/** A command does not run when one of its files cannot be opened. */
export function mayFailToOpen(redirects: readonly Redirection[]): boolean {
  return redirects.some((node) => node.type === "Redirect" && opensFile(node) && node.target?.text !== "/dev/null");
}

export function divertsOutput(redirects: readonly Redirection[]): boolean {
  return redirects.some(({ operator, descriptor }) =>
    operator.includes(">") && (descriptor?.type !== "FileDescriptor" || descriptor.value === 1)
  );
}
