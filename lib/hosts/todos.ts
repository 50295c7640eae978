export { todosOf } from "./agents.ts";
export type { Todo } from "./host.ts";
