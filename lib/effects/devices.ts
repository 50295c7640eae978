import type { Effect } from "../model/effect.ts";
import type { Machine } from "../model/machine.ts";

const SINK = /^(?:[A-Z]:)?\/(?:dev\/(?:null|zero|stdout|stderr|tty|fd\/[12])|proc\/self\/fd\/[12])$/;

/** `/dev/fd/3` and `/proc/self/cwd/x` are other names for files that only the writing process could resolve. */
const ALIAS = /^\/(?:dev\/(?:fd\/|stdin$)|proc\/)/;

/** Drops writes to null devices and output streams, and turns those to a file's alias into unknowns. */
export function withoutDevices({ platform }: Machine, effects: readonly Effect[]): Effect[] {
  return effects.flatMap((effect): Effect[] => {
    if (effect.kind !== "write") return [effect];
    const { path, change } = effect;
    if (change === "edit" && (SINK.test(path) || (platform === "windows" && /\/nul$/i.test(path)))) return [];
    return ALIAS.test(path) ? [{ kind: "unknown", why: "target", program: path, text: path }] : [effect];
  });
}
