import type { Text } from "./text.ts";

export const running = (name: string, step: Text): Text => ({
  en: `[${name}] running: ${step.en}`,
  zh: `[${name}] 正在执行：${step.zh}`,
});

export const done = (name: string, summary: Text): Text => ({
  en: `[${name}] done: ${summary.en}`,
  zh: `[${name}] 完成：${summary.zh}`,
});

export const failed = (name: string, error: Text, recovery: Text): Text => ({
  en: `[${name}] failed: ${error.en} | try: ${recovery.en}`,
  zh: `[${name}] 失败：${error.zh} | 建议：${recovery.zh}`,
});

export const waiting = (name: string, reason: Text, minutes: number): Text => ({
  en: `[${name}] waiting: ${reason.en} | timeout: ${minutes} min`,
  zh: `[${name}] 等待：${reason.zh} | 超时：${minutes} 分钟`,
});
