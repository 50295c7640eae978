export { isSandboxed } from "./presence.ts";
