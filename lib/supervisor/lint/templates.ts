import { HOOK_TYPES } from "../hook_types.ts";

export type Front = Readonly<Record<string, unknown>>;

/** A key of the front matter: whether its value will do, and one that would. */
interface Field {
  readonly key: string;
  readonly ok: boolean;
  readonly wanted: string;
}

export interface Template {
  readonly kind: "skill" | "agent" | "hook";
  /** Each entry of this folder is one contribution. */
  readonly folder: string;
  /** Gives the name of an entry that is a contribution. */
  readonly entry: RegExp;
  /** What follows the entry in the path of its file. */
  readonly file: string;
  /** Each in Chinese and in English. */
  readonly sections: readonly (readonly [zh: string, en: string])[];
  fields(front: Front): Field[];
}

const AGENT_MODELS = ["haiku", "sonnet", "opus"];

function hookFields({ hook_type, required_fields, optional_fields, failure_policy }: Front): Field[] {
  const type = HOOK_TYPES.find(({ name }) => name === hook_type);
  if (!type) return [{ key: "hook_type", ok: false, wanted: HOOK_TYPES.map(({ name }) => name).join(" | ") }];
  const required: readonly string[] = type.required;
  const policies = type.onFailure === "deny" ? ["blocking"] : ["silent", "blocking"];
  return [
    {
      key: "required_fields",
      ok: Array.isArray(required_fields) && required.every((field) => required_fields.includes(field)),
      wanted: `[${required.join(", ")}]`,
    },
    { key: "optional_fields", ok: Array.isArray(optional_fields), wanted: "[]" },
    { key: "failure_policy", ok: policies.includes(String(failure_policy)), wanted: policies.join(" | ") },
  ];
}

export const TEMPLATES: readonly Template[] = [
  {
    kind: "skill",
    folder: "skills",
    entry: /^([^.].*)$/,
    file: "/SKILL.md",
    sections: [
      ["触发条件", "Triggers"],
      ["执行步骤", "Steps"],
      ["输出格式", "Output format"],
      ["注意事项", "Constraints"],
    ],
    fields: () => [],
  },
  {
    kind: "agent",
    folder: "agents",
    entry: /^(?!README|AGENTS)([^.].*)\.md$/,
    file: "",
    sections: [
      ["角色定义", "Role"],
      ["核心职责", "Responsibilities"],
      ["工具权限", "Tool permissions"],
      ["输入契约", "Input contract"],
      ["工作流程", "Workflow"],
      ["输出格式", "Output format"],
      ["错误处理", "Error handling"],
      ["约束条件", "Constraints"],
    ],
    fields: ({ model = "sonnet" }) => [
      { key: "model", ok: AGENT_MODELS.includes(String(model)), wanted: AGENT_MODELS.join(" | ") },
    ],
  },
  {
    kind: "hook",
    folder: "src/hooks",
    // React projects keep their own kind of hook in a folder of this name.
    entry: /^(?!use[A-Z-]|__)([^.].*)$/,
    file: "/index.ts",
    sections: [],
    fields: hookFields,
  },
];
