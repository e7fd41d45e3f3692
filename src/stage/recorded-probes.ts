import { asObject, jsonEquals } from "../base/json/json.ts";
import { Memo } from "../base/memo.ts";
import type { CassetteReader } from "../cassette/cassette-reader.ts";
import { type Change, type ChangesEvent, changesIn } from "../cassette/changes.ts";
import type { Take } from "../cassette/records.ts";
import type { Histories } from "../replay/library.ts";
import { isProbeEvent, type ProbeEvent, probeFailure } from "../scoring/check/probe-event.ts";
import type { StateCondition, TaskSpec } from "../scoring/task/task-spec.ts";
import { readsMessages } from "./command-probe.ts";
import { scriptsOf } from "./probe-scripts.ts";

interface Probed {
  take: Take;
  outcomes: ProbeEvent[];
  changes: Change[] | undefined;
}

/** The changes and verifiers' outcomes that a cassette holds. Each stands for any take of the same world with the same writes. */
export class RecordedProbes {
  readonly #cassette: CassetteReader;
  readonly #probed = new Memo<string, Probed[]>(64);
  readonly #dir: string;
  readonly #warn: ((text: string) => void) | undefined;
  readonly #warned = new Set<string>();

  /** `dir` is where verifiers run. */
  constructor(cassette: CassetteReader, dir: string, warn?: (text: string) => void) {
    this.#cassette = cassette;
    this.#dir = dir;
    this.#warn = warn;
  }

  reuse(task: TaskSpec, checkpoint: StateCondition, from: Take, histories: Histories): ProbeEvent | undefined {
    const { checkpoint_id, probe } = checkpoint;
    if (readsMessages(probe)) return undefined;
    const scripts = Object.entries(scriptsOf(probe, this.#dir));
    let edited: string | undefined;
    for (const { take, outcomes } of this.#takesLike(task, from)) {
      const outcome = outcomes.find(({ command, env }) =>
        jsonEquals([command, env ?? {}], [probe.command ?? [], probe.env ?? {}]),
      );
      if (!outcome || !this.#endedAlike(take, histories, this.#cassette.servers())) continue;
      // Replay needs no script, so one that is absent counts as unchanged.
      edited = scripts.find(([name, hash]) => (asObject(outcome.scripts)[name] ?? hash) !== hash)?.[0];
      if (edited === undefined) return { ...outcome, checkpoint_id, reused_from: take.name };
    }
    if (edited !== undefined && !this.#warned.has(edited)) {
      this.#warned.add(edited);
      this.#warn?.(
        `${edited} has changed since it was recorded, so its outcome is unknown. Run its tasks with --mode record.`,
      );
    }
    return undefined;
  }

  /** The changes of a take that made the same writes on these servers. */
  changes(
    task: TaskSpec | undefined,
    from: Take,
    histories: Histories,
    servers: readonly string[],
  ): Pick<ChangesEvent, "changes" | "reused_from"> | undefined {
    const alike = this.#takesLike(task, from).find(
      ({ take, changes }) => changes && this.#endedAlike(take, histories, servers),
    );
    return alike && { changes: alike.changes, reused_from: alike.take.name };
  }

  #takesLike(task: TaskSpec | undefined, from: Take): Probed[] {
    return this.#probed.get(`${from.id} ${task?.task_id}`, () => this.#read(task?.task_id ?? "", from));
  }

  #read(task_id: string, from: Take): Probed[] {
    const others = this.#cassette.findTakes({ world: from.world, taskId: task_id }).filter(({ id }) => id !== from.id);
    return [from, ...others].flatMap((take) => {
      const { exchanges, events } = this.#cassette.takeLog(take);
      const outcomes = events.filter(isProbeEvent).filter((event) => probeFailure(event) === undefined);
      // What an unanswered call did is not known, so neither is the state that the probe saw.
      const certain = exchanges.every(({ tool, served }) => tool === undefined || served !== undefined);
      const changes = changesIn(events)?.changes;
      return certain && (outcomes.length > 0 || changes) ? [{ take, outcomes, changes }] : [];
    });
  }

  #endedAlike(take: Take, histories: Histories, servers: readonly string[]): boolean {
    return servers.every((server) => {
      const history = histories.of(server);
      const { position, quality, timeline } = history.cursor(take.id);
      return !history.tainted && quality !== "approximate" && position !== undefined && !timeline.at(position);
    });
  }
}
