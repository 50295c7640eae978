/** Plans and their evidence rows live here, and must be able to change without expiring the evidence. */
const EXCLUDED = /^(?:docs\/(?:features|project|legacy-flowguard|superpowers)|\.flowguard|\.specify|openspec)\//;

/** Whether a root-relative file is part of the content that evidence is bound to. */
export function isFingerprinted(path: string): boolean {
  return !EXCLUDED.test(path);
}
