import type { Machine } from "../core/machine.ts";
import type { Adapter, HostName } from "../hosts/adapter.ts";
import type { Project } from "../project/project.ts";
import type { Search } from "../project/root.ts";

/** Where an event takes place. Outside any project there is still a call to judge, which may reach into one. */
export interface Scene<Place extends Project | undefined = Project> {
  readonly machine: Machine;
  readonly project: Place;
  readonly search: Search;
  readonly host: HostName | undefined;
  readonly adapter: Adapter;
}
