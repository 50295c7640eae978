export { TOKEN_KINDS, type Tokens, type UsageSample } from "./host.ts";
export type { Excerpt } from "./transcript.ts";
