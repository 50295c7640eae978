export const TOKEN_KINDS = ["input", "output", "cache_read", "cache_write"] as const;

/** No token is counted under two kinds. */
export type Tokens = Readonly<Record<typeof TOKEN_KINDS[number], number>>;

/** One model request of a transcript. A later sample with the same `key` replaces it. */
export interface UsageSample {
  readonly key: string;
  readonly model: string | undefined;
  readonly tokens: Tokens;
}

/** What a transcript gained since the last look, and the byte at which the next one starts. */
export interface Excerpt<T> {
  readonly items: readonly T[];
  readonly offset: number;
}
