import type { Disk, Looks } from "../core/disk.ts";
import type { WriteEffect } from "../core/effect.ts";
import type { Machine } from "../core/machine.ts";
import { foldPath, realPath } from "../core/paths.ts";
import { lastName, parentOf, under } from "./value.ts";

type Kind = ReturnType<Disk["kind"]>;

const MAX_ENTRIES = 5000;

/** The disk, plus what earlier parts of the command may have put on it. Any of those may also have failed. */
export class Overlay implements Looks {
  /** Grows whenever something new appears, so that a loop knows to look again. */
  version = 0;
  private readonly looked = new Map<string, Kind>();
  private readonly added = new Map<string, { kind: Kind; target?: string }>();
  private readonly children = new Map<string, Set<string>>();
  private readonly changed = new Set<string>();
  private readonly edited = new Set<string>();
  private readonly removed = new Set<string>();
  private readonly filled = new Set<string>();
  private readonly murky = new Set<string>();
  private relinked = false;
  private unlinked = false;

  constructor(private readonly machine: Machine) {}

  kind(path: string): Kind {
    const present = this.looked.get(path) ?? this.machine.disk.kind(path);
    this.looked.set(path, present);
    return this.added.get(this.key(path))?.kind ?? present;
  }

  list(directory: string): string[] {
    const [present, added] = [this.machine.disk.list(directory), this.children.get(this.key(directory))];
    return added ? [...new Set([...present, ...added])].sort() : present;
  }

  readLink(path: string): string | undefined {
    return this.added.get(this.key(path))?.target ?? this.machine.disk.readLink(path);
  }

  readText(path: string): string | undefined {
    return this.isChanged(path) ? undefined : this.machine.disk.readText(path);
  }

  /** Where `path` leads if everything so far succeeded. */
  real(cwd: string, path: string, follow = true): string {
    return realPath({ platform: this.machine.platform, disk: this }, cwd, path, follow);
  }

  /** Everywhere that `path` may lead; nothing when that cannot be told. */
  resolve(cwd: string, path: string, follow: boolean): string[] | undefined {
    const paths = new Set([this.real(cwd, path, follow)]);
    if (this.relinked) paths.add(realPath(this.machine, cwd, path, follow));
    if (this.unlinked) {
      // Something else may since have taken the place of a symlink that was removed.
      const kind = (entry: string): Kind => this.isRemoved(entry) ? "missing" : this.kind(entry);
      const disk = { ...this.machine.disk, kind, readLink: (entry: string) => this.readLink(entry) };
      paths.add(realPath({ platform: this.machine.platform, disk }, cwd, path, follow));
    }
    return [...paths].some((real) => this.within(this.murky, follow ? real : parentOf(real))) ? undefined : [...paths];
  }

  isChanged(path: string): boolean {
    return this.within(this.changed, path);
  }

  holdsChange(directory: string): boolean {
    return this.isChanged(directory) || [...this.changed].some((path) => path.startsWith(`${this.key(directory)}/`));
  }

  /** It was given new content by name, which a formatter or a write to its directory does not count as. */
  isEdited(path: string): boolean {
    return this.edited.has(this.key(path));
  }

  /** It is there now, whichever of the earlier parts succeeded. */
  isCertain(path: string): boolean {
    return !this.added.has(this.key(path)) && !this.isRemoved(path);
  }

  isRemoved(path: string): boolean {
    return this.within(this.removed, path);
  }

  change(path: string, how: WriteEffect["change"]): void {
    const removes = how === "remove" || how.startsWith("clean");
    if (how === "edit") this.edited.add(this.key(path));
    if (removes && !this.removed.has(this.key(path))) this.version++;
    this.unlinked ||= removes && this.kind(path) === "symlink";
    if (removes) this.removed.add(this.key(path));
    this.changed.add(this.key(path));
  }

  /** Files that we cannot list may have appeared below `path`, as when an archive is unpacked. */
  fill(path: string): void {
    this.filled.add(this.key(path));
  }

  hasUnlisted(path: string): boolean {
    return this.within(this.filled, path) || [...this.filled].some((other) => other.startsWith(`${this.key(path)}/`));
  }

  /** Symlinks that we cannot list may have appeared at or below `path`. */
  obscure(path: string): void {
    if (!this.murky.has(this.key(path))) this.version++;
    this.murky.add(this.key(path));
  }

  add(path: string, kind: Kind, target?: string): void {
    const old = this.added.get(this.key(path));
    if (old?.target !== undefined) {
      return target === undefined || target === old.target ? undefined : this.obscure(path);
    }
    const present = this.kind(path);
    if (kind !== "symlink" && (present === kind || present !== "missing" && !this.isRemoved(path))) return;
    this.relinked ||= kind === "symlink" || present === "symlink";
    this.version++;
    this.added.set(this.key(path), { kind, target });
    const parent = parentOf(path);
    this.children.set(this.key(parent), (this.children.get(this.key(parent)) ?? new Set<string>()).add(lastName(path)));
    if (parent !== path && this.kind(parent) === "missing") this.add(parent, "directory");
  }

  /** Everything below a real directory, relative to it; nothing when there is too much to look at. */
  below(directory: string): { name: string; kind: Kind }[] | undefined {
    const entries = [];
    const pending = [""];
    for (let prefix = pending.pop(); prefix !== undefined; prefix = pending.pop()) {
      for (const child of this.list(prefix ? under(directory, prefix.slice(0, -1)) : directory)) {
        const name = prefix + child;
        const kind = this.kind(under(directory, name));
        if (entries.push({ name, kind }) > MAX_ENTRIES) return undefined;
        if (kind === "directory") pending.push(`${name}/`);
      }
    }
    return entries;
  }

  private key(path: string): string {
    return foldPath(this.machine.platform, path);
  }

  private within(set: ReadonlySet<string>, path: string): boolean {
    if (set.size === 0) return false;
    for (let at = this.key(path); !set.has(at); at = parentOf(at)) if (at === parentOf(at)) return false;
    return true;
  }
}
