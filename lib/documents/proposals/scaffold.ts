import type { Language } from "../../model/text.ts";
import { LOGOS_CONFIG } from "../../state/project.ts";
import { PROJECT_FILE } from "./location.ts";

/** The files of a launched project, by root-relative path, so that its code is guarded from the first call. */
export function scaffoldFiles(name: string, language: Language): Record<string, string> {
  const note = {
    en: "launched: code changes need a proposal; initial: they are free",
    zh: "launched：改代码需要提案；initial：不受限制",
  };
  return {
    [LOGOS_CONFIG]: `${JSON.stringify({ name, locale: language, documents: {} }, null, 2)}\n`,
    [PROJECT_FILE]: `project:
  name: ${JSON.stringify(name)}
  methodology: OpenLogos
modules:
  - id: core
    name: Core
    lifecycle: launched # ${note[language]}
    bootstrap: adopted
`,
  };
}
