import { asObject, jsonEquals } from "../base/json/json.ts";
import { Memo } from "../base/memo.ts";
import type { CassetteReader } from "../cassette/cassette-reader.ts";
import type { Take } from "../cassette/records.ts";
import type { Histories } from "../replay/library.ts";
import { isProbeEvent, type ProbeEvent, probeFailure } from "../scoring/check/probe-event.ts";
import type { StateCondition, TaskSpec } from "../scoring/task/task-spec.ts";
import { readsMessages } from "./command-probe.ts";
import { scriptsOf } from "./probe-scripts.ts";

interface Probed {
  take: Take;
  outcomes: ProbeEvent[];
}

/** The outcomes of command probes that a cassette holds. One stands for any take with the same scripts, world and history. */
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
    for (const { take, outcomes } of this.#probed.get(`${from.id} ${task.task_id}`, () => this.#read(task, from))) {
      const outcome = outcomes.find(({ command, env }) =>
        jsonEquals([command, env ?? {}], [probe.command ?? [], probe.env ?? {}]),
      );
      if (!outcome || !this.#endedAlike(take, histories)) continue;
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

  #read({ task_id }: TaskSpec, from: Take): Probed[] {
    const others = this.#cassette.findTakes({ world: from.world, taskId: task_id }).filter(({ id }) => id !== from.id);
    return [from, ...others].flatMap((take) => {
      const { exchanges, events } = this.#cassette.takeLog(take);
      const outcomes = events.filter(isProbeEvent).filter((event) => probeFailure(event) === undefined);
      // What an unanswered call did is not known, so neither is the state that the probe saw.
      const certain = exchanges.every(({ tool, served }) => tool === undefined || served !== undefined);
      return certain && outcomes.length > 0 ? [{ take, outcomes }] : [];
    });
  }

  #endedAlike(take: Take, histories: Histories): boolean {
    return this.#cassette.servers().every((server) => {
      const history = histories.of(server);
      const { position, quality, timeline } = history.cursor(take.id);
      return !history.tainted && quality !== "approximate" && position !== undefined && !timeline.at(position);
    });
  }
}
