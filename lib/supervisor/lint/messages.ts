import type { Problem } from "../../core/fault.ts";
import { listed, printable } from "../../core/text.ts";

function problem(en: readonly [string, string], zh: readonly [string, string]): Problem {
  return {
    message: { en: printable(en[0]), zh: printable(zh[0]) },
    fix: { en: printable(en[1]), zh: printable(zh[1]) },
  };
}

export const noTriggers: Problem = problem(
  ["it has no trigger words", "add to the front matter: triggers: [WORD]"],
  ["没有触发词", "在 front matter 中添加：triggers: [触发词]"],
);

export const unregistered = (file: string, name: string, words: readonly string[]): Problem => {
  const entry = words.length ? `- ${name}: ${words.join(", ")}` : `- ${name}`;
  return problem(
    [`no line of ${file} registers it with all its trigger words`, `add this line to ${file}: ${entry}`],
    [`${file} 中没有一行同时写有它的名称和全部触发词`, `在 ${file} 中添加一行：${entry}`],
  );
};

export const noTests: Problem = problem(
  ["it has no test case", 'add a list item under "## 测试用例" or "## Test cases"'],
  ["没有测试用例", "在“## 测试用例”下添加一个列表项"],
);

export const noVersion: Problem = problem(
  ["it declares no minimum version as x.y.z", "put in the front matter: min_version: 1.0.0"],
  ["未以 x.y.z 形式声明最低版本", "在 front matter 中写入：min_version: 1.0.0"],
);

export const badFrontMatter = (cause: string): Problem =>
  problem(
    [`its front matter is not valid YAML: ${cause}`, "correct that line; quote a value that holds a colon"],
    [`front matter 不是有效的 YAML：${cause}`, "修正这一行；含冒号的值要加引号"],
  );

export const badField = (key: string, wanted: string): Problem =>
  problem(
    [`${key} is missing or wrong`, `put in the front matter: ${key}: ${wanted}`],
    [`${key} 缺失或有误`, `在 front matter 中写入：${key}: ${wanted}`],
  );

export const noSection = (zh: string, en: string): Problem =>
  problem(
    [`the template's section "${zh}" is missing or empty`, `add "## ${zh}" or "## ${en}" with its text`],
    [`模板中的“${zh}”一节缺失或为空`, `添加“## ${zh}”及其内容`],
  );

export const unfilled: Problem = problem(
  ["a slot of the template is not filled in", "replace <填写：…> with your own text"],
  ["模板中的占位符尚未填写", "把 <填写：…> 换成实际内容"],
);

export const noImpact = (place: string): Problem =>
  problem(
    [
      "no manifest.md declares its impact scope",
      `add under "## Impact Scope" in manifest.md: - ${place}: WHAT IT AFFECTS`,
    ],
    ["没有 manifest.md 声明它的影响范围", `在 manifest.md 的“## Impact Scope”下添加：- ${place}: 影响的内容`],
  );

export const notIgnored = (path: string): Problem =>
  problem(
    [`${path} is not ignored by a .gitignore`, "add this line to .gitignore: .omc/"],
    [`${path} 未被 .gitignore 忽略`, "在 .gitignore 中添加一行：.omc/"],
  );

export const ignoreOverridden = (pattern: string): Problem =>
  problem(
    [`${pattern} takes part of .omc/ out of the ignore rule`, "remove this line"],
    [`${pattern} 使 .omc/ 的一部分不再被忽略`, "删除这一行"],
  );

export const tracked = (files: readonly string[]): Problem =>
  problem(
    [`Git tracks files under .omc/: ${listed(files)}`, "git rm -r --cached .omc"],
    [`Git 跟踪了 .omc/ 下的文件：${listed(files)}`, "git rm -r --cached .omc"],
  );

export const unvalidatedMode: Problem = problem(
  ["a mode is joined into a state path without validateMode", "call validateMode(mode) first, in the same function"],
  ["mode 未经 validateMode 就拼入了状态路径", "先在同一函数中调用 validateMode(mode)"],
);

export const hookTypesDiffer = (source: string, names: readonly string[]): Problem =>
  problem(
    [`this table and ${source} disagree on: ${listed(names, 15)}`, "list the same hook types in both"],
    [`此表与 ${source} 不一致：${listed(names, 15)}`, "让两处列出相同的 hook 类型"],
  );
