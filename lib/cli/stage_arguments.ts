import { stagesNamed } from "../gate/stage_moves.ts";
import { Fault } from "../model/fault.ts";
import * as say from "../model/messages/stage_commands.ts";
import { STAGE_IDS, type StageId } from "../model/stage.ts";

/** The stages that some words name, each once and in order. */
export function stageArguments(words: readonly string[]): StageId[] {
  const named = words.flatMap((word) => {
    const stages = stagesNamed(word);
    if (!stages) throw new Fault("usage", say.notAStage(word));
    return stages;
  });
  return STAGE_IDS.filter((stage) => named.includes(stage));
}
