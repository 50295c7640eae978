import type { Table } from "../row.ts";
import { REMOTE } from "./remote.ts";

/** Everything that is neither a base utility nor Git. */
export const TOOLS: Table = { ...REMOTE };
