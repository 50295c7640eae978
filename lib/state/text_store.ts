import type { Store } from "./store.ts";

export type Texts = Readonly<Record<string, string | undefined>>;

const SCHEMA: ReturnType<Store<Texts>["schema"]> = {
  safeParse: (value) =>
    Object.values(value as object).every((item) => typeof item === "string")
      ? { success: true, data: value as Texts }
      : { success: false },
};

/** A store of named strings. Every gated write reads several, and building a zod schema for each takes 0.4 ms. */
export function textStore(file: string): Store<Texts> {
  return { file, empty: {}, schema: () => SCHEMA };
}
