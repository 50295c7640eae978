export type { GitHook } from "../git/hooks/script.ts";
