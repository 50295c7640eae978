import * as z from "zod/mini";
import { CONFIG_FILE } from "../project/config.ts";
import { configFault } from "../project/config_issue.ts";
import type { Project } from "../project/project.ts";

/** `ralph`, `autopilot`, `ultrawork` and `todos` bound the work loops; the last four apply to each subagent. */
export const DEFAULT_LIMITS = {
  ralph: 10,
  autopilot: 10,
  ultrawork: 50,
  todos: 5,
  team_fixes: 3,
  stale_minutes: 5,
  idle_minutes: 60,
  cost_usd: 1,
  repeats: 3,
};
export type Limits = Readonly<typeof DEFAULT_LIMITS>;

/** US dollars per million tokens. A cache price that is left out is the input price. */
export interface Price {
  readonly input: number;
  readonly output: number;
  readonly cache_read?: number;
  readonly cache_write?: number;
}

export const INTENTS = ["build", "analyse", "plan", "find", "specialist"] as const;
export const ROUTES = ["direct", "skill", "agent", "mcp"] as const;

/** A leaf that a project adds to the routing tree. */
export interface ProjectRoute {
  readonly keywords: readonly string[];
  readonly target: string;
  readonly route?: typeof ROUTES[number];
  readonly intent?: typeof INTENTS[number];
}

/** The map form of `supervisor` in `gatepost.yaml`; `true` stands for the empty map. */
export interface SupervisorConfig {
  readonly limits?: Partial<Limits> | null;
  /** By a part of the model's name; the longest part that matches wins. */
  readonly prices?: Readonly<Record<string, Price>> | null;
  readonly routes?: readonly ProjectRoute[] | null;
  /** What `route` suggests for complex work when the text does not decide. */
  readonly default_mode?: "autopilot" | "team" | "ralph" | "ultrawork" | null;
}

export function limitsOf(config: SupervisorConfig | undefined): Limits {
  return { ...DEFAULT_LIMITS, ...config?.limits };
}

/** A function, so that a project without the map does not pay for building it. */
function supervisorSchema(): z.ZodMiniType<SupervisorConfig> {
  const words = z.string().check(z.trim(), z.minLength(1));
  const count = (least: number): z.ZodMiniOptional<z.ZodMiniNumber> =>
    z.optional(z.number().check(z.gte(least), z.refine(Number.isInteger, "<whole number>")));
  const amount = z.optional(z.number().check(z.positive()));
  const price = z.number().check(z.gte(0));
  return z.strictObject({
    limits: z.nullish(z.strictObject({
      ralph: count(1),
      autopilot: count(1),
      ultrawork: count(1),
      todos: count(0),
      team_fixes: count(0),
      stale_minutes: amount,
      idle_minutes: amount,
      cost_usd: amount,
      repeats: count(2),
    })),
    prices: z.nullish(z.record(
      z.string(),
      z.strictObject({ input: price, output: price, cache_read: z.optional(price), cache_write: z.optional(price) }),
    )),
    routes: z.nullish(z.array(z.strictObject({
      keywords: z.array(words).check(z.minLength(1)),
      target: words,
      route: z.optional(z.enum(ROUTES)),
      intent: z.optional(z.enum(INTENTS)),
    }))),
    default_mode: z.nullish(z.enum(["autopilot", "team", "ralph", "ultrawork"])),
  });
}

/** Throws a `Fault` that names the line of the first mistake in the `supervisor` section. */
export function checkSection({ machine, root, config: { supervisor } }: Project): void {
  const text = machine.disk.exactText(`${root}/${CONFIG_FILE}`) ?? "";
  const schema = z.strictObject({ supervisor: z.union([z.boolean(), supervisorSchema()]) });
  const { error } = schema.safeParse({ supervisor });
  if (error) throw configFault(CONFIG_FILE, text, schema, error.issues);
}

/** Nothing when the supervisor is off. Projects come here through `withSupervisor`, so the section is valid. */
export function settingsOf({ config }: Project): SupervisorConfig | undefined {
  return config.supervisor as SupervisorConfig | undefined;
}
