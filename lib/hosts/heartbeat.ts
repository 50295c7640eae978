export { noteCall } from "./presence.ts";
