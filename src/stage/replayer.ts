import type { CassetteReader } from "../cassette/cassette-reader.ts";
import { CassetteWriter } from "../cassette/cassette-writer.ts";
import { lookupOf } from "../cassette/lookup.ts";
import type { Take } from "../cassette/records.ts";
import type { Backend } from "../engine/open-take.ts";
import type { Fallback } from "../engine/proxy/player.ts";
import { player } from "../engine/proxy/player.ts";
import { simulatorFallback } from "../engine/simulator/fallback.ts";
import { REPLAY_WORKDIR, WORKDIR } from "../mcp/wire/workdir.ts";
import type { Choice } from "../replay/choice.ts";
import { Histories, Library } from "../replay/library.ts";
import type { ProbeEvent } from "../scoring/check/probe-event.ts";
import type { StateCondition, TaskSpec } from "../scoring/task/task-spec.ts";
import type { BackendKind } from "./mode.ts";
import { RecordedProbes } from "./recorded-probes.ts";
import { referenceTakeOf } from "./reference-take.ts";
import type { TakeRequest } from "./stage.ts";
import type { StageSource } from "./stage-source.ts";

export interface ReplayOptions {
  strict?: boolean;
  /** The take to replay from, where neither the request nor a task names one. */
  from?: string;
  workdir?: string;
  onWarning?(text: string): void;
}

/** One take's place in the cassette. */
export interface Replay {
  from: Take | undefined;
  /** `workdir` is what the agent sees in place of `${workdir}`. */
  backend(server: string, kind: BackendKind, workdir: string | undefined): Backend;
  /** The recorded outcome of a verifier, if one stands for this take. */
  commandProbe(checkpoint: StateCondition): ProbeEvent | undefined;
  close(): Promise<void>;
}

export interface Replayer {
  /** Where the agent is told that `${workdir}` is, when no real folder stands for it. */
  workdir: string | undefined;
  open(request: TakeRequest, task: TaskSpec | undefined): Replay;
}

/** Answers a stage's takes from its cassette. They share one library, and each has its own histories. */
export async function openReplayer(source: StageSource, options: ReplayOptions): Promise<Replayer> {
  const { config, suite, writer } = source;
  const { strict } = options;
  const cassette: CassetteReader = source.cassette ?? CassetteWriter.inMemory();
  const library = new Library(lookupOf(cassette), source.rules);
  const standard = options.from === undefined ? undefined : cassette.take(options.from);
  const sandboxed =
    cassette.sandboxed || config.sandbox !== undefined || suite?.tasks.some(({ prompt }) => prompt.includes(WORKDIR));
  const simulators = suite && !strict ? simulatorFallback(suite.paths.simulators) : undefined;
  const extender =
    writer && new (await import("../live/extend.ts")).Extender({ cassette: writer, library, config, strict });
  const probes = new RecordedProbes(cassette, config.dir, options.onWarning);
  const references = new WeakMap<TaskSpec, Take | undefined>();
  const referenceOf = (task: TaskSpec): Take | undefined => {
    if (!references.has(task)) references.set(task, referenceTakeOf(cassette, task));
    return references.get(task);
  };

  return {
    workdir: options.workdir ?? (sandboxed ? REPLAY_WORKDIR : undefined),
    open(request, task) {
      const from = request.from === undefined ? ((task && referenceOf(task)) ?? standard) : cassette.take(request.from);
      const histories = new Histories(library, from);
      const extension = extender?.forTake({ from, sandbox: task?.sandbox });
      return {
        from,
        backend(server, kind, workdir) {
          const fallback = inTurn(kind === "extended" ? extension?.fallback : undefined, simulators);
          return { dial: (gate) => player({ server, histories, gate, workdir, strict, fallback }) };
        },
        commandProbe: (checkpoint) => task && from && probes.reuse(task, checkpoint, from, histories),
        close: async () => extension?.close(),
      };
    },
  };
}

function inTurn(first: Fallback | undefined, second: Fallback | undefined): Fallback | undefined {
  if (!first || !second) return first ?? second;
  return (call, history, choice, client) => {
    const next = async (better: Choice | undefined): Promise<Choice | undefined> =>
      (await second(call, history, better ?? choice, client)) ?? better;
    return first(call, history, choice, client)?.then(next) ?? second(call, history, choice, client);
  };
}
