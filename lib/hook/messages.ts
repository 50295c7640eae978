import type { Advice } from "../core/refusal.ts";
import type { Text } from "../core/text.ts";

export const notAnEvent: Text = { en: "the input is not a JSON object", zh: "输入不是 JSON 对象" };

export const lacks = (fields: readonly string[]): Text => ({
  en: `the event has no ${fields.join(", ")}`,
  zh: `事件缺少 ${fields.join("、")}`,
});

export const timedOut = (type: string, seconds: number): Text => ({
  en: `${type} took over ${seconds} s`,
  zh: `${type} 超过 ${seconds} 秒`,
});

export const unchecked = (cause: Text): Text => ({
  en: `WARNING: Gatepost could not handle this event: ${cause.en}`,
  zh: `WARNING: Gatepost 未能处理此事件：${cause.zh}`,
});

export const tooLarge = (mebibytes: number, values: number): Text => ({
  en: `This call is larger than ${mebibytes} MiB or ${values} JSON values, so Gatepost cannot check it.`,
  zh: `此调用超过 ${mebibytes} MiB 或 ${values} 个 JSON 值，Gatepost 无法检查。`,
});

export const makeSmaller: Text = { en: "Split it into smaller calls.", zh: "请拆分为更小的调用。" };

export const recorded = (id: string, result: string, summary: string): Text => ({
  en: `Recorded ${id}: ${result} (${summary})`,
  zh: `已记录 ${id}：${result}（${summary}）`,
});

export const willRetry = (type: string, seconds: number): Text => ({
  en: `${type} took over ${seconds} s; the next event will finish its work`,
  zh: `${type} 超过 ${seconds} 秒，剩余工作将在下一个事件中完成`,
});

export const unjudged = (cause: Text): Advice => ({
  message: {
    en: `Gatepost could not judge this call, which may change something: ${cause.en}`,
    zh: `Gatepost 无法判断这次可能带来改动的调用：${cause.zh}`,
  },
  fix: {
    en: "Try it again. If it still fails, ask the person to run: gatepost doctor",
    zh: "请重试。若仍然失败，请用户运行：gatepost doctor",
  },
});

export const checksRule: Text = {
  en:
    "Gatepost gates this project: a release needs a person's approval, and a commit needs a fresh pass of: gatepost check",
  zh: "本项目由 Gatepost 把关：发布需用户批准，提交前需通过：gatepost check",
};

export const approveOnce = (id: string): Text => ({
  en: `A person can allow this exact call once with: gatepost approve ${id}`,
  zh: `用户可以批准此次调用（仅一次）：gatepost approve ${id}`,
});
