export { givesAgentIds, hasAgentTeams, isPollingTool, skillOf } from "./agents.ts";
export { INSTRUCTIONS_FILE } from "./registry.ts";
