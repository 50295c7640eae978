export { ADVISERS } from "./agents.ts";
