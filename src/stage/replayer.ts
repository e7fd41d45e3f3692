import type { CassetteReader } from "../cassette/cassette-reader.ts";
import { CassetteWriter } from "../cassette/cassette-writer.ts";
import type { ChangesEvent } from "../cassette/changes.ts";
import { lookupOf } from "../cassette/lookup.ts";
import type { Exchange, Take } from "../cassette/records.ts";
import type { Backend } from "../engine/open-take.ts";
import { type Fallback, player } from "../engine/proxy/player.ts";
import { simulatorFallback } from "../engine/simulator/fallback.ts";
import { askOf } from "../mcp/wire/key.ts";
import { isFaithful, isWithheld } from "../mcp/wire/served.ts";
import { REPLAY_WORKDIR, WORKDIR } from "../mcp/wire/workdir.ts";
import type { Choice } from "../replay/choice.ts";
import { Histories, Library } from "../replay/library.ts";
import type { ProbeEvent } from "../scoring/check/probe-event.ts";
import type { StateCondition, TaskSpec } from "../scoring/task/task-spec.ts";
import { withSharedStores } from "../suite/sandbox/shared-stores.ts";
import { followWrites } from "./follow-writes.ts";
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

const UNKNOWN_CHANGES =
  "No recorded take made the same writes. Run its servers for real: list them under sandbox.local, and leave out --no-local.";

/** One take's place in the cassette. */
export interface Replay {
  from: Take | undefined;
  /** `workdir` is what the agent sees in place of `${workdir}`. */
  backend(server: string, kind: BackendKind, workdir: string | undefined): Backend;
  /** Keeps the histories up with a server that runs for real. */
  following(server: string, live: Backend): Backend;
  /** What the take changed on these servers, if the cassette can tell. `exchanges` are those of its log. */
  changes(
    servers: readonly string[],
    exchanges: Iterable<Exchange>,
  ): Pick<ChangesEvent, "changes" | "unknown" | "reused_from">;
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
  const library = new Library(lookupOf(cassette), withSharedStores(source.rules, config));
  const standard = options.from === undefined ? undefined : cassette.take(options.from);
  const sandboxed =
    cassette.sandboxed || config.sandbox !== undefined || suite?.tasks.some(({ prompt }) => prompt.includes(WORKDIR));
  const simulators = suite && !strict ? simulatorFallback(suite.paths.simulators) : undefined;
  const extender =
    writer && new (await import("../live/extend.ts")).Extender({ cassette: writer, library, config, strict });
  const probes = new RecordedProbes(cassette, config.suiteDir ?? config.dir, options.onWarning);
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
          return {
            dial: (gate, role) =>
              player({ server, histories, gate, workdir, strict, fallback, probe: role === "probe" }),
          };
        },
        following: (server, live) => followWrites(live, server, () => histories.of(server)),
        changes(servers, exchanges) {
          const mayWrite = ({ server, method, params }: Exchange): boolean =>
            histories.of(server).world.call(askOf(server, method, params)).effect !== "read";
          const calls = [...exchanges].filter(({ server, served }) => servers.includes(server) && !isWithheld(served));
          // A write that missed is in no history, but a live server would have made it.
          const certain = !calls.some((call) => !isFaithful(call.served) && mayWrite(call));
          const reused = certain && from ? probes.changes(task, from, histories, servers) : undefined;
          const idle = certain && servers.every((server) => histories.of(server).writes.length === 0);
          return reused ?? (idle ? { changes: [] } : { unknown: UNKNOWN_CHANGES });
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
