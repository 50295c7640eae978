import { Scratch } from "./scratch.ts";

export const PROJECT_YAML = "logos/logos-project.yaml";
export const GUARD = "logos/.openlogos-guard";

/** An OpenLogos project with one launched module, unless `files` say otherwise. */
export function logosProject(files = {}) {
  return new Scratch({
    "logos/logos.config.json": '{ "name": "demo", "documents": {} }\n',
    [PROJECT_YAML]: "modules:\n  - id: core\n    lifecycle: launched\n",
    ...files,
  });
}

/** The guard file and the files of the active proposal `x`, which are named from its folder. */
export function activeProposal(files = {}) {
  return {
    [GUARD]: '{ "activeChange": "x", "module": "core" }',
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`logos/changes/x/${name}`, text])),
  };
}

/** A filled-in `proposal.md`, with `more` after its last section. */
export function filledProposal(more = "") {
  return `# x\n\n## Reason\n\nSlow.\n\n## Change Type\n\nDesign\n\n## Scope\n\n- Code: [a](a.ts)\n\n## Summary\n\nFast.\n\n${more}`;
}

/** The text as editors on Windows save it. */
export function withBomAndCrlf(text) {
  return `\uFEFF${text.replaceAll("\n", "\r\n")}`;
}
