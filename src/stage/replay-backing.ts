import type { CassetteReader } from "../cassette/cassette-reader.ts";
import { CassetteWriter } from "../cassette/cassette-writer.ts";
import type { Take } from "../cassette/records.ts";
import { type Fallback, player } from "../engine/proxy/player.ts";
import { simulatorFallback } from "../engine/simulator/fallback.ts";
import { REPLAY_WORKDIR, WORKDIR } from "../mcp/wire/workdir.ts";
import { shelfOf } from "../replay/cassette-lookup.ts";
import type { Choice } from "../replay/choice.ts";
import { Histories, Library } from "../replay/library.ts";
import type { TaskSpec } from "../scoring/task/task-spec.ts";
import type { Backing } from "./backing.ts";
import { RecordedProbes } from "./recorded-probes.ts";
import { referenceTakeOf } from "./reference-take.ts";
import { liveServersOf, type StageSource } from "./stage-source.ts";

export interface ReplayOptions {
  strict?: boolean;
  /** The take to replay from, where neither the request nor a task names one. */
  from?: string;
  workdir?: string;
  onWarning?(text: string): void;
}

/** Answers from the cassette. Takes share one library, and each has its own histories. */
export async function replayBacking(source: StageSource, options: ReplayOptions): Promise<Backing> {
  const { config, suite, writer } = source;
  const { strict } = options;
  const cassette: CassetteReader = source.cassette ?? CassetteWriter.inMemory();
  const library = new Library(shelfOf(cassette), source.rules);
  const standard = options.from === undefined ? undefined : cassette.take(options.from);
  const sandboxed =
    cassette.sandboxed || config.sandbox !== undefined || suite?.tasks.some(({ prompt }) => prompt.includes(WORKDIR));
  const workdir = options.workdir ?? (sandboxed ? REPLAY_WORKDIR : undefined);
  const gate = source.gate.with({ workdirs: workdir === undefined ? [] : [workdir] });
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
    servers: [...new Set([...cassette.servers(), ...(extender ? liveServersOf(config) : [])])],
    async open(request, task) {
      const from = request.from === undefined ? ((task && referenceOf(task)) ?? standard) : cassette.take(request.from);
      const histories = new Histories(library, from);
      const extension = extender?.forTake({ from, sandbox: task?.sandbox });
      const fallback = inTurn(extension?.fallback, simulators);
      return {
        origin: "replay",
        world: undefined,
        meta: { from: from?.name },
        workdir,
        gate,
        connect(server) {
          const own = gate.with({});
          return { dial: player({ server, histories, gate: own, workdir, strict, fallback }), gate: own };
        },
        commandProbe: async (checkpoint) => task && from && probes.reuse(task, checkpoint, from, histories),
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
