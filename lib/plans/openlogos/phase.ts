import { type Disk, filesUnder } from "../../core/disk.ts";
import type { Text } from "../../core/text.ts";
import { RESOURCES } from "./location.ts";
import type { ProjectFile } from "./modules.ts";

export interface Phase {
  /** Below `logos/resources`. */
  readonly folder: string;
  readonly skill: string;
  readonly title: Text;
  /** Can be named in `skip_phases`, and is passed over once a later phase has begun. */
  readonly optional?: true;
  /** Needs a file for each declared scenario. */
  readonly perScenario?: true;
}

const PHASES: readonly Phase[] = [
  { folder: "prd/1-product-requirements", skill: "prd-writer", title: { en: "requirements", zh: "需求" } },
  { folder: "prd/2-product-design", skill: "product-designer", title: { en: "product design", zh: "产品设计" } },
  {
    folder: "prd/3-technical-plan/1-architecture",
    skill: "architecture-designer",
    title: { en: "architecture", zh: "架构" },
  },
  {
    folder: "prd/3-technical-plan/2-scenario-implementation",
    skill: "scenario-architect",
    title: { en: "scenario modelling", zh: "场景建模" },
    perScenario: true,
  },
  {
    folder: "api",
    skill: "api-designer",
    title: { en: "API design", zh: "API 设计" },
    optional: true,
    perScenario: true,
  },
  { folder: "database", skill: "db-designer", title: { en: "database design", zh: "数据库设计" }, optional: true },
  { folder: "test", skill: "test-writer", title: { en: "test design", zh: "测试设计" }, perScenario: true },
  {
    folder: "scenario",
    skill: "test-orchestrator",
    title: { en: "test orchestration", zh: "编排测试" },
    optional: true,
  },
  { folder: "verify", skill: "code-reviewer", title: { en: "code and verification", zh: "实现与验收" } },
];

/** The first phase whose documents are missing; nothing when all are complete. */
export function currentPhase(disk: Disk, root: string, { modules, scenarios }: ProjectFile): Phase | undefined {
  const files = PHASES.map(({ folder }) => filesUnder(disk, `${root}/${RESOURCES}/${folder}`));
  const skipped = modules.flatMap((module) => module.launched ? [] : module.skipPhases);
  return PHASES.find(({ folder, optional, perScenario }, index) => {
    const [own = [], ...later] = files.slice(index);
    if (optional && (skipped.includes(folder) || later.some((names) => names.length > 0))) return false;
    // A file's name may start with its module: core-S01-login.md.
    const covers = (id: string): boolean => own.some((name) => `-${name.replaceAll("/", "-")}`.includes(`-${id}-`));
    return own.length === 0 || perScenario && !scenarios.every(covers);
  });
}
