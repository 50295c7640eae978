import type { Project } from "../model/project.ts";
import { removeFile, replaceFile } from "./files.ts";

// The file's existence says that a person approved the merge, rebase or the like that is now under way.
const MARK = "operation-approved";

export function isOperationApproved({ machine, stateDir }: Project): boolean {
  return machine.disk.kind(`${stateDir}/${MARK}`) === "file";
}

export function approveOperation({ stateDir }: Project): void {
  replaceFile(`${stateDir}/${MARK}`, "", 0o600);
}

export function endOperation({ stateDir }: Project): void {
  removeFile(`${stateDir}/${MARK}`);
}
