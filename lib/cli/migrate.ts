import { planMigration } from "../documents/stages/migration.ts";
import { Fault } from "../model/fault.ts";
import * as say from "../model/messages/stage_commands.ts";
import { createFile, readText } from "../state/files.ts";
import { withLock } from "../state/lock.ts";
import type { Command, Invocation } from "./command.ts";

export const command: Command = {
  args: "",
  summary: say.migrateHelp.summary,
  options: { "--apply": say.migrateHelp.apply, "--dry-run": say.migrateHelp.dryRun },
  reports: true,
  examples: ["gatepost migrate", "gatepost migrate --apply"],
  run(invocation: Invocation): Promise<number> {
    const project = invocation.project("stages");
    const { root, machine: { disk } } = project;
    const apply = invocation.flag("apply") && !invocation.flag("dry-run");
    return withLock(project, () => {
      const moves = planMigration(disk, root, (path) => readText(`${root}/${path}`));
      const taken = (paths: string[]): Fault => new Fault("migration_failed", say.inTheWay(paths), say.moveAway);
      const existing = moves.map(({ to }) => to).filter((to) => disk.kind(`${root}/${to}`) !== "missing");
      if (existing.length > 0) throw taken(existing);
      for (const { from, to, text } of apply ? moves : []) {
        const mode = (Deno.statSync(`${root}/${from}`).mode ?? 0o644) & 0o777;
        if (!createFile(`${root}/${to}`, text, mode)) throw taken([to]);
      }
      const documents = moves.map(({ from, to, status }) => ({ from, to, status }));
      const closing = moves.length === 0 ? say.nothingToMigrate : apply ? say.migrated : say.dryRun;
      const lines = documents.map(({ from, to, status }) => `${from} -> ${to} (${status})`);
      invocation.report({ applied: apply, documents }, [...lines, closing]);
      return 0;
    });
  },
};
