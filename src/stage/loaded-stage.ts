import { didYouMean } from "../base/document/likely.ts";
import type { JsonObject } from "../base/json/json.ts";
import { RepriseError } from "../base/reprise-error.ts";
import { CassetteWriter } from "../cassette/cassette-writer.ts";
import { copyTake } from "../cassette/copy.ts";
import type { Take } from "../cassette/records.ts";
import { hiddenNotice } from "../mcp/secrets/notice.ts";
import type { TaskSpec } from "../scoring/task/task-spec.ts";
import { writtenRules } from "../suite/config/config.ts";
import type { SealableTake, Stage, TakeRequest } from "./stage.ts";
import type { StageSource } from "./stage-source.ts";
import { type Logging, StagedTake } from "./staged-take.ts";
import { type StageSetup, setUpTake, type TakeSetup } from "./take-setup.ts";

export interface StageParts {
  source: StageSource;
  servers: readonly string[];
  setup: StageSetup;
  log: CassetteWriter | undefined;
  stopping: AbortController;
  onWarning(text: string): void;
}

/** The stage itself: it opens takes, gives each its place in a log, and ends those that are left. */
export class LoadedStage implements Stage {
  readonly servers: readonly string[];
  readonly taskIds: readonly string[];
  readonly log: CassetteWriter | undefined;
  readonly #parts: StageParts;
  readonly #tasks: ReadonlyMap<string, TaskSpec>;
  readonly #rules: JsonObject | undefined;
  readonly #open = new Map<string, StagedTake>();
  readonly #opening = new Set<Promise<unknown>>();
  #unlogged = 0;
  #closing: Promise<void> | undefined;

  constructor(parts: StageParts) {
    const { suite, config } = parts.source;
    this.#parts = parts;
    this.#tasks = new Map(suite?.tasks.map((task) => [task.task_id, task]));
    this.#rules = writtenRules(config);
    this.servers = parts.servers;
    this.taskIds = [...this.#tasks.keys()];
    this.log = parts.log;
  }

  task(id: string): TaskSpec {
    const task = this.#tasks.get(id);
    if (task) return task;
    const hint = this.#parts.source.suite ? didYouMean(id, this.#tasks.keys()) : " Only a suite or pack has tasks.";
    throw new RepriseError("task-missing", `There is no task "${id}".${hint}`);
  }

  /** Names what its takes have stored as placeholders. Undefined if that is nothing. */
  hiddenNotice(): string | undefined {
    return hiddenNotice(this.#parts.source.gate);
  }

  openTake(request: TakeRequest = {}): Promise<SealableTake> {
    const opening = this.#openTake(request).finally(() => this.#opening.delete(opening));
    this.#opening.add(opening);
    return opening;
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #openTake(request: TakeRequest): Promise<SealableTake> {
    if (this.#closing) throw new RepriseError("stage-closed", "Reprise is stopping, and opens no more takes.");
    const task = request.task ?? (request.taskId === undefined ? undefined : this.task(request.taskId));
    const { mode, writer, gate, rules } = this.#parts.source;
    const file = this.log ?? (mode === "record" ? writer : undefined);
    const setup = await setUpTake(this.#parts.setup, request, task, (file ?? task) !== undefined);
    try {
      const named = file ? request.name : this.#unloggedName(request.name);
      // A verdict needs a log, even where none may be written.
      const cassette = file ?? (task && CassetteWriter.inMemory(gate));
      const logging = cassette && this.#start(cassette, named, task, setup);
      setup.take.log = logging && { cassette: logging.cassette, take: () => logging.take };
      const name = logging?.take.name ?? named ?? "";
      const onClosed = (): void => {
        this.#open.delete(name);
        if (cassette !== file) cassette?.close();
      };
      const servers = [...setup.kinds.keys()];
      const { onWarning } = this.#parts;
      const take = new StagedTake({ name, request, task, rules, servers, setup, logging, onWarning, onClosed });
      this.#open.set(name, take);
      return take;
    } catch (error) {
      await setup.close().catch(() => {});
      throw error;
    }
  }

  #start(
    cassette: CassetteWriter,
    name: string | undefined,
    task: TaskSpec | undefined,
    { header }: TakeSetup,
  ): Logging {
    const { mode, writer } = this.#parts.source;

    const meta = { ...header.meta, rules: this.#rules };
    const take = cassette.startTake({ ...header, name, taskId: task?.task_id, meta });
    if (mode !== "record" || !writer || cassette === writer) return { cassette, take };
    // Only a whole take is added, so that a killed or failed one never becomes what a task replays from.
    const sealed = (whole: Take): void => {
      writer.transaction(() => copyTake(cassette, whole, writer, { name: freeName(writer, whole.name) }));
    };
    return { cassette, take, sealed };
  }

  #unloggedName(wanted: string | undefined): string {
    if (wanted === "") throw new RepriseError("take-name", "A take's name cannot be empty.");
    if (wanted !== undefined && this.#open.has(wanted)) {
      throw new RepriseError("take-exists", `A take named "${wanted}" is open. Choose another name.`);
    }
    let name = wanted;
    while (name === undefined || this.#open.has(name)) name = `take-${++this.#unlogged}`;
    return name;
  }

  async #close(): Promise<void> {
    const { source, stopping } = this.#parts;
    stopping.abort();
    await Promise.allSettled(this.#opening);
    await Promise.allSettled([...this.#open.values()].map((take) => take.abandon()));
    this.log?.close();
    source.close();
  }
}

/** `wanted`, or else the first of `wanted.2`, `wanted.3` and so on that the cassette lacks. */
export function freeName(cassette: CassetteWriter, wanted: string, first = 1): string {
  for (let number = first; ; number++) {
    const name = number === 1 ? wanted : `${wanted}.${number}`;
    if (!cassette.findTake(name)) return name;
  }
}
