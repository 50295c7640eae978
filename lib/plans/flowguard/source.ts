import type { PlanSource } from "../source.ts";

export const FLOWGUARD: PlanSource = { follows: /^docs\/(?:features|project)\//, load: () => import("./plans.ts") };
