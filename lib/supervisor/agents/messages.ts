import type { Text } from "../../core/text.ts";

export const doSomethingElse: Text = {
  en: "Use the result you already have, take a different step, or end your turn and report what is in the way.",
  zh: "请使用已有的结果、换一个步骤，或结束本轮并报告遇到的阻碍。",
};

export const reportBack: Text = {
  en: "Every further call will be refused. End your turn now and report what is done and what is left.",
  zh: "之后的调用都会被拒绝。请立即结束本轮，并报告已完成和未完成的工作。",
};
