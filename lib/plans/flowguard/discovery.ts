import { type Disk, filesUnder } from "../../core/disk.ts";
import { findTable } from "./documents/metadata.ts";
import { FEATURES_FOLDER, LEGACY_FOLDER, PROJECT_FOLDER, STAGE_IDS } from "./documents/stage.ts";
import type { Task } from "./documents/terms.ts";

type SpecSystem = Exclude<Task["specSystem"], "none" | "external">;

interface Layout {
  readonly system: SpecSystem;
  readonly markers: readonly string[];
  /** The folders whose entries are its specs. */
  readonly homes: readonly string[];
  readonly suffix: string;
}

const SUPERPOWERS = ["docs/superpowers/specs", "docs/superpowers/plans"];
const LAYOUTS: readonly Layout[] = [
  { system: "spec-kit", markers: [".specify"], homes: [".specify/specs", "specs"], suffix: "" },
  { system: "openspec", markers: ["openspec"], homes: ["openspec/changes"], suffix: "" },
  { system: "superpowers", markers: SUPERPOWERS, homes: SUPERPOWERS, suffix: ".md" },
];

const SIGNS_OF_CODE =
  "src app server web pom.xml build.gradle package.json Cargo.toml pyproject.toml requirements.txt go.mod";

export interface Discovery {
  readonly projectType: "greenfield" | "brownfield" | "unknown";
  readonly status: "ready" | "choice_required" | "assessment_required" | "not_git";
  readonly systems: readonly SpecSystem[];
  readonly selected: SpecSystem | undefined;
}

function present(disk: Disk, root: string): Layout[] {
  return LAYOUTS.filter(({ markers }) => markers.some((marker) => disk.kind(`${root}/${marker}`) === "directory"));
}

/** Which spec tools a project uses. Only reads. */
export function discover(disk: Disk, root: string, git: "none" | "empty" | "committed"): Discovery {
  const systems = present(disk, root).map((layout) => layout.system);
  const conflict = systems.filter((system) => system !== "superpowers").length > 1;
  const selected = conflict ? undefined : systems[0];
  const hasCode = SIGNS_OF_CODE.split(" ").some((name) => disk.kind(`${root}/${name}`) !== "missing");
  const undecided = git === "none" ? "not_git" : "assessment_required";
  return {
    projectType: git === "none" ? "unknown" : git === "committed" || hasCode ? "brownfield" : "greenfield",
    status: conflict ? "choice_required" : selected ? "ready" : undecided,
    systems,
    selected,
  };
}

/** The tool that a root-relative spec belongs to. */
export function specSystemOf(disk: Disk, root: string, path: string): Task["specSystem"] {
  const owns = ({ markers, homes }: Layout): boolean =>
    [...markers, ...homes].some((folder) => `${path}/`.startsWith(`${folder}/`));
  return present(disk, root).find(owns)?.system ?? "external";
}

/** FlowGuard's older documents have no table of labels to go by. */
function isChinese(text: string): boolean {
  const table = findTable(text);
  return table ? table.language === "zh" : /\p{Script=Han}/u.test(text);
}

/** Whether most of a project's stage documents, in either of FlowGuard's layouts, are Chinese. */
export function hasChineseStages(disk: Disk, root: string): boolean {
  const texts = [FEATURES_FOLDER, PROJECT_FOLDER, LEGACY_FOLDER]
    .flatMap((folder) => filesUnder(disk, `${root}/${folder}`).map((name) => `${root}/${folder}/${name}`))
    .filter((path) => STAGE_IDS.some((id) => path.endsWith(`/${id}.md`)))
    .flatMap((path) => disk.readText(path) ?? []);
  return texts.filter(isChinese).length > texts.length / 2;
}
