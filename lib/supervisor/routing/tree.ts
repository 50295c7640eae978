import type { INTENTS, ROUTES } from "../config.ts";

/** Keywords are separated by commas. English ones match whole words and their usual endings; Chinese ones anywhere. */
export interface Leaf {
  readonly keywords: string;
  readonly target: string;
  readonly route: typeof ROUTES[number];
}

export interface Kind extends Leaf {
  readonly kind: string;
  /** Of these, the one that matches with the longest keyword takes the place of the target. */
  readonly ties?: readonly Leaf[];
}

export interface Branch {
  readonly intent: typeof INTENTS[number];
  readonly keywords: string;
  /** Its kinds are told by words such as "simple", which mean nothing without the intent. */
  readonly needsIntent?: true;
  /** The first is the one taken when only the intent is known. */
  readonly kinds: readonly [Kind, ...Kind[]];
}

function agent(kind: string, target: string, keywords: string, ties?: readonly Leaf[]): Kind {
  return { kind, target, route: "agent", keywords, ties };
}

function skill(kind: string, target: string, keywords: string, ties?: readonly Leaf[]): Kind {
  return { kind, target, route: "skill", keywords, ties };
}

/** Skills that are asked for by name, which outranks the tree as a mode's keyword does. */
export const TRIGGERS: readonly Leaf[] = [
  { target: "ccg", route: "skill", keywords: "ccg" },
  { target: "ralplan", route: "skill", keywords: "ralplan" },
  { target: "tdd", route: "skill", keywords: "tdd, test first, 测试驱动" },
  { target: "ultrathink", route: "skill", keywords: "ultrathink" },
  { target: "deepsearch", route: "skill", keywords: "deepsearch" },
  { target: "analyze", route: "skill", keywords: "deepanalyze, deep analyze, deep-analyze" },
];

const TOGETHER =
  "several agents, multiple agents, cooperating, in parallel, 多个智能体, 多智能体, 多个 agent, 协作, 并行";
const UNATTENDED =
  "without interruption, without stopping, don't stop, do not stop, until, keep going, 不要停, 不间断, 直到";
const UI = "ui, ux, user interface, layout, css, styling, mockup, 界面, 交互, 样式, 布局";
const ON_ITS_OWN: Leaf = {
  target: "deep-executor",
  route: "agent",
  keywords: "autonomous, autonomously, on your own, 自主, 独立完成",
};

export const TREE: readonly Branch[] = [
  {
    intent: "build",
    keywords: "build, implement, add, create, write, make, develop, refactor, rewrite, rename, change, update, " +
      `remove, migrate, typo, feature, 实现, 开发, 构建, 创建, 新建, 添加, 新增, 增加, 编写, 写, 重构, 修改, 改名, 删除, 做一个, 功能`,
    needsIntent: true,
    kinds: [
      agent("simple", "executor", "single file, one file, simple, small, typo, 单文件, 单个文件, 简单", [ON_ITS_OWN]),
      skill(
        "complex",
        "autopilot",
        "multi-file, multiple files, many files, several files, across, complex, whole, entire, from scratch, " +
          `end to end, new project, 多文件, 多个文件, 复杂, 整个, 完整, 从零, 从头, 新项目, ${TOGETHER}`,
        [
          { target: "team", route: "skill", keywords: TOGETHER },
          ON_ITS_OWN,
        ],
      ),
      skill("uninterrupted", "ralph", UNATTENDED),
    ],
  },
  {
    intent: "analyse",
    keywords: "analyse, analyze, analysis, debug, diagnose, investigate, fix, why, fail, failure, error, broken, " +
      "分析, 调试, 排查, 诊断, 修复, 为什么, 失败, 报错, 错误",
    kinds: [
      agent(
        "bug",
        "debugger",
        "bug, root cause, crash, exception, regression, flaky, leak, 缺陷, 根因, 崩溃, 异常, 泄漏",
      ),
      agent(
        "build-error",
        "build-fixer",
        "build error, build fail, build failure, build is broken, build is failing, fix the build, type error, " +
          "typescript error, compile, compiler, compilation, 构建错误, 构建失败, 构建报错, 类型错误, 编译",
      ),
      agent(
        "data",
        "scientist",
        "data analysis, the data, this data, dataset, statistics, csv, 数据分析, 分析数据, 数据集, 统计",
      ),
    ],
  },
  {
    intent: "plan",
    keywords: "plan, design, propose, critique, challenge, 计划, 规划, 设计, 方案",
    kinds: [
      agent("execution-plan", "planner", "plan, roadmap, milestone, break down, 计划, 规划, 路线图, 拆解"),
      agent("architecture", "architect", "architecture, system design, module boundaries, 架构, 系统设计, 模块划分"),
      agent(
        "critical-review",
        "critic",
        "critique, critical review, critically, review the plan, review this plan, review my plan, poke holes, " +
          "批判, 挑刺, 质疑, 审查计划, 评审计划, 审查方案, 评审方案",
      ),
      skill("consensus", "ralplan", "consensus, agree on, 共识"),
    ],
  },
  {
    intent: "find",
    keywords: "find, search, look up, locate, where, which file, how do i, 查找, 搜索, 查一下, 查询, 找, 在哪, 哪里",
    kinds: [
      agent(
        "codebase",
        "explore",
        "codebase, where is, where are, find where, which file, usages, 代码库, 在哪, 哪个文件",
      ),
      agent(
        "external-docs",
        "dependency-expert",
        "sdk, api docs, api documentation, docs for, documentation for, official docs, api 文档, 官方文档, 第三方库",
        [{ target: "context7", route: "mcp", keywords: "context7, mcp" }],
      ),
      skill("web", "external-context", "the web, online, internet, 网上, 上网, 联网"),
    ],
  },
  {
    intent: "specialist",
    keywords: "review, audit, 审查, 评审, 审计, 审核",
    kinds: [
      agent("code-review", "code-reviewer", "code review, pull request, 代码审查, 代码评审"),
      agent(
        "security",
        "security-reviewer",
        "security, vulnerability, vulnerabilities, xss, injection, 安全, 漏洞, 注入",
      ),
      agent(
        "tests",
        "test-engineer",
        "test strategy, testing strategy, test plan, coverage, unit tests, write tests, 测试策略, 测试计划, 覆盖率, 单元测试",
      ),
      agent("ui", "designer", UI),
      agent("database", "database-expert", "database, sql, postgres, mysql, 数据库, 索引, 表结构"),
      agent("other", "agent-catalogue", "specialist, expert, 专家"),
    ],
  },
];
