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

export const INTENTS = ["build", "analyse", "plan", "find", "specialist"] as const;
export const ROUTES = ["direct", "skill", "agent", "mcp"] as const;

/** The map form of `supervisor` in `gatepost.yaml`; `true` stands for the empty map. */
export type SupervisorConfig = z.output<typeof SECTION>;

export type OwnRoute = NonNullable<SupervisorConfig["routes"]>[number];

export function limitsOf(project: Project): Limits {
  return { ...DEFAULT_LIMITS, ...settingsOf(project)?.limits };
}

const WORDS = z.string().check(z.trim(), z.minLength(1));
const AMOUNT = z.optional(z.number().check(z.positive()));
const USD = z.number().check(z.gte(0));

function count(least: number): z.ZodMiniOptional<z.ZodMiniNumber> {
  return z.optional(z.number().check(z.gte(least), z.refine(Number.isInteger, "<whole number>")));
}

/** US dollars per million tokens. A cache price that is left out is the input price. */
const PRICE = z.strictObject({ input: USD, output: USD, cache_read: z.optional(USD), cache_write: z.optional(USD) });

const SECTION = z.strictObject({
  limits: z.nullish(z.strictObject({
    ...{ ralph: count(1), autopilot: count(1), ultrawork: count(1), todos: count(0), team_fixes: count(0) },
    ...{ stale_minutes: AMOUNT, idle_minutes: AMOUNT, cost_usd: AMOUNT, repeats: count(2) },
  })),
  /** By a part of the model's name; the longest part that matches wins. */
  prices: z.nullish(z.record(z.string(), PRICE)),
  /** The leaves that a project adds to the routing tree. */
  routes: z.nullish(z.array(z.strictObject({
    keywords: z.array(WORDS).check(z.minLength(1)),
    target: WORDS,
    route: z.optional(z.enum(ROUTES)),
    intent: z.optional(z.enum(INTENTS)),
  }))),
  /** What `route` suggests for complex work when the text does not decide. */
  default_mode: z.nullish(z.enum(["autopilot", "team", "ralph", "ultrawork"])),
});

export const SUPERVISOR = z.union([z.boolean(), SECTION]);

/** Throws a `Fault` that names the line of the first mistake in the `supervisor` section. */
export function checkSection({ machine, root, config: { supervisor } }: Project): void {
  const text = machine.disk.exactText(`${root}/${CONFIG_FILE}`) ?? "";
  const schema = z.strictObject({ supervisor: SUPERVISOR });
  const { error } = schema.safeParse({ supervisor });
  if (error) throw configFault(CONFIG_FILE, text, schema, error.issues);
}

/** Nothing when the supervisor is off. Projects come here through `withSupervisor`, so the section is valid. */
export function settingsOf({ config }: Project): SupervisorConfig | undefined {
  return config.supervisor as SupervisorConfig | undefined;
}
