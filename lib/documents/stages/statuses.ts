import { isSatisfied, STAGE_IDS, type StageId, type StageState } from "../../model/stage.ts";
import { intactSeal, upstreamFingerprint } from "./fingerprint.ts";
import { isProjectStage, stagePath } from "./location.ts";
import { parseDocument, type StageDocument } from "./metadata.ts";

/** The text at a root-relative path, or nothing when there is no such file. */
export type Read = (path: string) => string | undefined;
/** Whether a seal on the document at a path is known to be a person's. */
export type Vouches = (path: string, seal: string) => boolean | Promise<boolean>;

/** A stage that another builds on, and the name that it has in the upstream fingerprint. */
export interface Input {
  readonly name: string;
  readonly taskId: string;
  readonly stage: StageId;
}

/** Derives statuses from one snapshot of the documents: each is read and judged once. */
export class StageReader {
  readonly #documents = new Map<string, StageDocument | undefined>();
  readonly #states = new Map<string, StageState>();

  constructor(private readonly read: Read, private readonly vouches: Vouches) {}

  document(taskId: string, stage: StageId): StageDocument | undefined {
    const path = stagePath(taskId, stage);
    if (!this.#documents.has(path)) {
      const text = this.read(path);
      this.#documents.set(path, text === undefined ? undefined : parseDocument(path, text));
    }
    return this.#documents.get(path);
  }

  /** Nothing for a release whose scope cannot be read. */
  async inputs(taskId: string, stage: StageId): Promise<Input[] | undefined> {
    const own = (id: StageId): Input => ({ name: id, taskId, stage: id });
    if (!isProjectStage(stage)) return STAGE_IDS.slice(0, STAGE_IDS.indexOf(stage)).map(own);
    if (stage !== "10-release") return [];
    const document = this.document(taskId, stage);
    const scope = document && (await import("./release_scope.ts")).releaseScope(document);
    if (!scope || scope.issues.length > 0) return undefined;
    const listed = [...scope.features.keys()].map((id): Input => ({
      name: `${id}/09-docs`,
      taskId: id,
      stage: "09-docs",
    }));
    return [own("07-standards"), ...listed];
  }

  /** Nothing while any input is unsatisfied. */
  async upstream(taskId: string, stage: StageId): Promise<string | undefined> {
    const inputs = await this.inputs(taskId, stage);
    if (!inputs) return undefined;
    if (inputs.length === 0 && isProjectStage(stage)) return "project";
    const named: [string, string][] = [];
    for (const input of inputs) {
      if (!isSatisfied((await this.state(input.taskId, input.stage)).status)) return undefined;
      named.push([input.name, this.document(input.taskId, input.stage)?.fields.content ?? ""]);
    }
    return upstreamFingerprint(named);
  }

  async state(taskId: string, id: StageId): Promise<StageState> {
    const path = stagePath(taskId, id);
    let state = this.#states.get(path);
    if (!state) {
      const document = this.document(taskId, id);
      const status = document?.status ?? "pending";
      const lapse = document && isSatisfied(status) ? await this.#lapse(taskId, id, document) : undefined;
      state = lapse ? { id, path, status: "invalidated", lapse } : { id, path, status };
      this.#states.set(path, state);
    }
    return state;
  }

  async board(taskId: string, count: number): Promise<StageState[]> {
    const states: StageState[] = [];
    for (const stage of STAGE_IDS.slice(0, count)) states.push(await this.state(taskId, stage));
    return states;
  }

  async #lapse(taskId: string, stage: StageId, document: StageDocument): Promise<StageState["lapse"]> {
    const [seal, upstream] = await Promise.all([intactSeal(document), this.upstream(taskId, stage)]);
    if (!seal) return "content";
    if (!await this.vouches(document.path, seal)) return "unvouched";
    return upstream && upstream === document.fields.upstream ? undefined : "upstream";
  }
}

/** The first `count` stages of a task, going by the documents alone. */
export function readStages(read: Read, taskId: string, count: number): Promise<StageState[]> {
  return new StageReader(read, () => true).board(taskId, count);
}
