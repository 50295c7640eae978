import type { Disk } from "../../model/machine.ts";
import { STAGE_IDS } from "../../model/stage.ts";
import { filesUnder } from "../proposals/listing.ts";
import { FEATURES_FOLDER, LEGACY_FOLDER, PROJECT_FOLDER } from "./location.ts";
import { findTable } from "./metadata.ts";

/** FlowGuard's older documents have no table of labels to go by. */
function isChinese(text: string): boolean {
  const table = findTable(text);
  return table ? table.language === "zh" : /\p{Script=Han}/u.test(text);
}

/** Whether most of a project's stage documents, in either of FlowGuard's layouts, are Chinese. */
export function hasChineseStages(disk: Disk, root: string): boolean {
  const texts = [FEATURES_FOLDER, PROJECT_FOLDER, LEGACY_FOLDER]
    .flatMap((folder) => filesUnder(disk, `${root}/${folder}`).map((name) => `${root}/${folder}/${name}`))
    .filter((path) => STAGE_IDS.some((id) => path.endsWith(`/${id}.md`)))
    .flatMap((path) => disk.readText(path) ?? []);
  return texts.filter(isChinese).length > texts.length / 2;
}
