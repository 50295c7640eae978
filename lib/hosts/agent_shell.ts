export { isAgentTerminal } from "./presence.ts";
