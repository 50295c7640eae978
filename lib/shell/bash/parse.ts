import { parse, type ParsedScript } from "unbash";
import { LimitReached, MAX_LENGTH } from "../analysis.ts";

const MAX_SCANNED = 8 * MAX_LENGTH;
const MAX_HEREDOCS_ON_A_LINE = 1000;

/**
 * The parser cannot be interrupted. It scans a substitution again for each one around it, and is quadratic in the
 * heredocs of one line, so both are estimated first.
 */
export function parseScript(text: string): ParsedScript {
  if (text.length > MAX_LENGTH) throw new LimitReached();
  let [depth, heredocs] = [0, 0];
  for (const [mark] of text.length > MAX_HEREDOCS_ON_A_LINE ? text.matchAll(/[$<>]\(|\)|<<|\n/g) : []) {
    if (mark === "\n") heredocs = 0;
    else if (mark === "<<") heredocs++;
    else depth = Math.max(depth + (mark === ")" ? -1 : 1), 0);
    if (depth * text.length > MAX_SCANNED || heredocs > MAX_HEREDOCS_ON_A_LINE) throw new LimitReached();
  }
  return parse(text);
}
