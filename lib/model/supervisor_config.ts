import * as z from "zod/mini";

/** The map form of `supervisor` in `gatepost.yaml`; `true` stands for the empty map. */
export const SUPERVISOR_CONFIG = z.strictObject({});

export type SupervisorConfig = z.output<typeof SUPERVISOR_CONFIG>;
