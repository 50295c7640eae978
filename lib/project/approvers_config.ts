import * as z from "zod/mini";

/** A person whose signature `verify` believes. */
export interface Approver {
  readonly name: string;
  /** `KEY-TYPE KEY`, as in a public key file. */
  readonly key: string;
}

/** With `anyone`, records and document rows are taken on trust. */
export type Approvers = readonly Approver[] | "anyone";

const KEY = String.raw`((?:sk-)?(?:ssh|ecdsa)-[\w@.-]+)[ \t]+(AAAA[A-Za-z0-9+/]{40,}={0,2})(?:\s.*)?`;

/** The type and the key of a public key's line, without its comment. */
export function publicKey(line: string): string | undefined {
  return new RegExp(`^${KEY}$`).exec(line.trim())?.slice(1).join(" ");
}

function approverOf(line: string): Approver | undefined {
  const [, name, type, key] = new RegExp(String.raw`^(\S.*?)[ \t]+${KEY}$`).exec(line.trim()) ?? [];
  return name ? { name, key: `${type} ${key}` } : undefined;
}

const MAX_APPROVERS = 1000;
/** Room for a name and an RSA key of 16,384 bits. */
const MAX_LINE_LENGTH = 4000;

/** The `approvers` key, as it is written. */
export const APPROVERS = z.union([
  z.literal("anyone"),
  z.array(z.string().check(z.refine((line) => line.length <= MAX_LINE_LENGTH && approverOf(line), "NAME KEY-TYPE KEY")))
    .check(z.maxLength(MAX_APPROVERS)),
]);

export function approversOf(written: z.infer<typeof APPROVERS> | undefined): Approvers {
  return written === "anyone" ? written : (written ?? []).flatMap((line) => approverOf(line) ?? []);
}
