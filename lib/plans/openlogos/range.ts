import { committedFiles } from "../../git/history.ts";
import type { PlanFinding, Range } from "../../policy/verify.ts";
import { coveredBy } from "../flowguard/messages.ts";
import { ARCHIVE, CHANGES } from "./location.ts";
import * as say from "./messages.ts";

export async function proposalFinding(
  { policy, fork, head }: Range,
  changed: readonly string[],
  code: string[],
): Promise<PlanFinding> {
  const folders = changed.flatMap((path) => new RegExp(`^(?:${ARCHIVE}|${CHANGES})/[^/]+/`).exec(path)?.[0] ?? []);
  const wanted = new Set(folders.map((folder) => `${folder}proposal.md`));
  const touched = (await committedFiles(policy.root, head, [CHANGES])).filter(({ path }) => wanted.has(path));
  // An archived proposal is known by its text too, since moving it makes it no newer.
  const archived = new Set(
    (await committedFiles(policy.root, fork, [ARCHIVE])).flatMap(({ path, blob }) => [path, blob]),
  );
  const proposal = touched.find(({ path, blob }) => !archived.has(path) && !archived.has(blob));
  return proposal
    ? { ok: true, message: coveredBy(proposal.path) }
    : { ok: false, message: say.noProposalVerify(code, touched.map(({ path }) => path)), fix: say.addProposal };
}
