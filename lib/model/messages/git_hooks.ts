import { printable, type Text } from "../text.ts";

export const callByHand = (file: string, hook: string, launcher: string): Text => {
  const line = `sh "$(git rev-parse --git-common-dir)/hooks/${launcher}"`;
  return {
    en: `${printable(file)} was left alone, so Git's ${hook} is not gated yet. Make that hook run: ${line}`,
    zh: `未改动 ${printable(file)}，因此 Git 的 ${hook} 尚未受门禁约束。请让该钩子运行：${line}`,
  };
};
