import { TOKEN_KINDS, type Tokens, type UsageSample } from "../../hosts/host.ts";
import type { Excerpt } from "../../hosts/transcript.ts";
import type { SupervisorConfig } from "../config.ts";
import type { Meter } from "../stores.ts";

function added(models: Meter["models"], model: string, tokens: Tokens, sign: 1 | -1): Meter["models"] {
  const before = models.find((entry) => entry.model === model)?.tokens;
  const sum = Object.fromEntries(TOKEN_KINDS.map((kind) => [kind, (before?.[kind] ?? 0) + sign * tokens[kind]]));
  return [...models.filter((entry) => entry.model !== model), { model, tokens: sum as Tokens }];
}

export function metered(meter: Meter, { items, offset }: Excerpt<UsageSample>): Meter {
  let { models, last } = meter;
  for (const { key, model = last?.model ?? meter.model ?? "unknown", tokens } of items) {
    if (last?.key === key) models = added(models, last.model, last.tokens, -1);
    models = added(models, model, tokens, 1);
    last = { key, model, tokens };
  }
  return { ...meter, offset, models, last };
}

export interface Cost {
  readonly tokens: number;
  /** Of the models that have a price; nothing when none has. */
  readonly usd: number | undefined;
  readonly unpriced: readonly string[];
}

export function costOf({ models }: Meter, prices: SupervisorConfig["prices"]): Cost {
  const longestFirst = Object.entries(prices ?? {}).sort(([a], [b]) => b.length - a.length);
  let [count, usd]: [number, number | undefined] = [0, undefined];
  const unpriced: string[] = [];
  for (const { model, tokens } of models) {
    const price = longestFirst.find(([part]) => model.toLowerCase().includes(part.toLowerCase()))?.[1];
    if (!price) unpriced.push(model);
    for (const kind of TOKEN_KINDS) {
      count += tokens[kind];
      if (price) usd = (usd ?? 0) + tokens[kind] * (price[kind] ?? price.input) / 1e6;
    }
  }
  return { tokens: count, usd, unpriced };
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(usd < 0.1 ? 4 : 2)}`;
}
