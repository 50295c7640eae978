import { DISK } from "../core/disk.ts";
import { Fault } from "../core/fault.ts";
import type { FileChange } from "../core/files.ts";
import type { Text } from "../core/text.ts";
import type { Project } from "../project/project.ts";
import { WORK } from "../project/state.ts";
import { readStore } from "../project/store.ts";
import type { HostName } from "./adapter.ts";
import { closeWorkFolder, openWorkFolder, writableRoots } from "./codex_roots.ts";
import { planExclusion } from "./exclusion.ts";
import { type Blanks, blanksOf, type Group, setJsonHooks } from "./json_hooks.ts";
import { type KimiHook, setKimiHooks } from "./kimi_hooks.ts";
import * as say from "./messages.ts";
import { parseSettings, readSettings, wiredEntries } from "./settings.ts";
import { codexConfigs, hostHomes, wiredFiles } from "./settings_files.ts";
import { hookCommand, wiredEvents, WIRING } from "./wiring.ts";
import { otherProjectsOf, WIRING_RECORD, type WiringRecord } from "./wiring_record.ts";

/** Keeps `uninstall` from deleting a TOML file that `init` did not create, whichever project is the last to leave it. */
const WAS_EMPTY = "# This file was empty before gatepost init.\n";

export type Direction = "install" | "remove";

export interface WiringPlan {
  readonly changes: readonly FileChange[];
  readonly notes: readonly Text[];
  /** Files that were left alone. The other files' changes stand. */
  readonly faults: readonly Fault[];
  /** The hosts whose entries could be edited. */
  readonly done: readonly HostName[];
  /** To be stored with the changes. */
  readonly record: WiringRecord;
}

function groups({ machine, config }: Project, host: HostName): Record<string, Group> {
  const command = hookCommand(machine, host);
  return Object.fromEntries(
    wiredEvents(host, config.supervisor !== undefined).map(({ event, matcher, seconds }) => [
      event,
      { matcher, hooks: [{ type: "command", command, timeout: seconds * WIRING[host].second }] },
    ]),
  );
}

/** While other projects use them, the shared entries only grow. */
function kimiHooks({ machine, config }: Project, kept: readonly string[]): KimiHook[] {
  const command = hookCommand(machine, "kimi");
  return WIRING.kimi.events.filter(({ event, supervisor }) => !supervisor || config.supervisor || kept.includes(event))
    .map(({ event, seconds }) => ({ event, command, timeout: seconds }));
}

/** Works out what wiring or unwiring `hosts` would change. It writes nothing. */
export async function planWiring(
  project: Project,
  direction: Direction,
  hosts: readonly HostName[],
): Promise<WiringPlan> {
  const install = direction === "install";
  const homes = hostHomes(project.machine);
  const files = wiredFiles(homes, project.root);
  const earlier = await readStore(project, WIRING_RECORD);
  const recorded: Record<string, Blanks> = { ...earlier.hosts };
  const changes: FileChange[] = [];
  const notes: Text[] = [];
  const faults: Fault[] = [];
  const edited: string[] = [];

  const edit = (path: string, change: (text: string) => string | undefined, mode?: number): void => {
    try {
      const before = DISK.exactText(path);
      const text = before ?? "";
      // A file with no trace of us need not even parse for us to leave.
      const after = install || /--opt-in|\/work["']/.test(text) ? change(text) : text;
      if (after !== text) changes.push({ path, before, after, mode });
      edited.push(path);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      faults.push(error);
    }
  };
  const editToml = (path: string, change: (text: string) => string, mode?: number): void =>
    edit(path, (text) => {
      const after = change(install && text === "" && project.machine.disk.kind(path) !== "missing" ? WAS_EMPTY : text);
      return after === text || install ? after : after === "" ? undefined : after.replace(WAS_EMPTY, "");
    }, mode);

  for (const host of hosts) {
    const path = files[host];
    let blanks = recorded[host] ?? {};
    if (host === "kimi") {
      const others = await otherProjectsOf(project, host);
      // The file holds the user's API keys.
      editToml(path, (text) => {
        const kept = others.length > 0 ? wiredEntries(parseSettings(path, text)).map(({ event }) => event) : [];
        if (install || kept.length === 0) return setKimiHooks(path, text, install ? kimiHooks(project, kept) : []);
        notes.push(say.sharedEntriesKept(path, others));
        return text;
      }, 0o600);
    } else {
      edit(path, (text) => {
        if (install) blanks = project.machine.disk.kind(path) === "missing" ? {} : blanksOf(path, text) ?? blanks;
        return setJsonHooks(path, text, install ? groups(project, host) : {}, blanks);
      });
    }
    if (edited.includes(path) && install) recorded[host] = blanks;
    else if (edited.includes(path)) delete recorded[host];

    if (host !== "codex") continue;
    const { user, project: config } = codexConfigs(homes, project.root);
    editToml(config, (text) => {
      const inherited = writableRoots(readSettings(user)) ?? [];
      if (!install) return closeWorkFolder(config, text, inherited);
      return openWorkFolder(config, text, `${project.stateDir}/${WORK}`, inherited);
    });
  }

  const exclusion = await planExclusion(project, edited, install);
  return {
    // Even if the run is cut short, Git is never left to see a file with this machine's paths.
    changes: install ? [...exclusion.changes, ...changes] : [...changes, ...exclusion.changes],
    notes: [...notes, ...exclusion.notes],
    faults,
    done: hosts.filter((host) => edited.includes(files[host])),
    record: { ...earlier, root: project.root, hosts: recorded },
  };
}
