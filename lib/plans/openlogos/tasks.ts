import type { Text } from "../../core/text.ts";
import { splitSections } from "../../core/markdown.ts";

/** The items of OpenLogos's templates, word for word, so that each tool knows the other's unfilled list. */
export const STOCK_ITEMS = {
  requirements: { en: "Update requirements scenarios and acceptance criteria", zh: "更新需求文档的场景和验收条件" },
  design: { en: "Update product design feature specs", zh: "更新产品设计文档的功能规格" },
  prototypes: { en: "Update prototypes", zh: "更新原型" },
  diagrams: { en: "Update scenario sequence diagrams", zh: "更新场景时序图" },
  api: { en: "Update API YAML", zh: "更新 API YAML" },
  database: { en: "Update DB DDL", zh: "更新 DB DDL" },
  tests: { en: "Update API orchestration test cases", zh: "更新 API 编排测试用例" },
  code: { en: "Implement code changes", zh: "实现代码变更" },
} as const satisfies Record<string, Text>;

export interface TaskItem {
  readonly checked: boolean;
  readonly text: string;
}

/** What `tasks.md` says. A tag's items are nothing when it has no section. */
export interface TaskList {
  readonly filled: boolean;
  readonly tagged: boolean;
  readonly all: readonly TaskItem[];
  readonly delta: readonly TaskItem[] | undefined;
  readonly code: readonly TaskItem[] | undefined;
  readonly deploy: readonly TaskItem[] | undefined;
}

function isStock({ text }: TaskItem): boolean {
  return Object.values(STOCK_ITEMS).some(({ en, zh }) => text === en || text === zh);
}

/** Neither a template's item nor a prompt in brackets. */
export function isRealItem(item: TaskItem): boolean {
  return !isStock(item) && !/^(?:\[[^\]]*\])?$/.test(item.text);
}

function itemsOf(lines: readonly string[]): TaskItem[] {
  return lines.filter((line) => /^[-*+] \[[ x]\]/i.test(line))
    .map((line) => ({ checked: line[3] !== " ", text: line.slice(5).trim() }));
}

export function parseTasks(text: string): TaskList {
  const sections = splitSections(text).map(({ title, lines }) => ({
    tag: /^\[(delta|code|deploy)\]/i.exec(title)?.[1]?.toLowerCase(),
    items: itemsOf(lines),
  }));
  const under = (tag: string): TaskItem[] | undefined => {
    const found = sections.filter((section) => section.tag === tag);
    return found.length === 0 ? undefined : found.flatMap((section) => section.items);
  };
  const all = sections.flatMap((section) => section.items);
  return {
    filled: text.trim() !== "" && !all.some((item) => !item.checked && isStock(item)),
    tagged: sections.some((section) => section.tag !== undefined),
    all,
    delta: under("delta"),
    code: under("code"),
    deploy: under("deploy"),
  };
}
