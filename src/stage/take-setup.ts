import { realpathSync } from "node:fs";
import { type Json, mapStrings } from "../base/json/json.ts";
import type { NewTake } from "../cassette/cassette-writer.ts";
import type { ChangesEvent } from "../cassette/changes.ts";
import type { Exchange, TakeLog } from "../cassette/records.ts";
import { OpenTake } from "../engine/open-take.ts";
import type { Guard } from "../engine/proxy/guard.ts";
import { expandWorkdir } from "../mcp/wire/workdir.ts";
import type { ProbeEvent } from "../scoring/check/probe-event.ts";
import type { StateCondition, TaskSpec } from "../scoring/task/task-spec.ts";
import { secretsOfTask } from "../suite/config/config-gate.ts";
import { localServersOf } from "../suite/sandbox/local-servers.ts";
import { planSandbox, resetServersOf } from "../suite/sandbox/sandbox-plan.ts";
import { agentMessages } from "./agent-messages.ts";
import { runCommandProbe } from "./command-probe.ts";
import { type LiveOptions, liveBackend } from "./live-backend.ts";
import { type LiveChanges, watchChanges } from "./live-changes.ts";
import type { BackendKind } from "./mode.ts";
import type { Replayer } from "./replayer.ts";
import type { TakeRequest } from "./stage.ts";
import { kindsFor, type StageSource } from "./stage-source.ts";
import type { Turns } from "./turns.ts";

/** What all the takes of a stage are set up from. */
export interface StageSetup {
  source: StageSource;
  options: LiveOptions;
  /** The servers that the cassette holds. */
  recorded: readonly string[];
  /** Absent in the modes that replay nothing. */
  replayer: Replayer | undefined;
  /** For the takes whose sandboxes cannot be in use at once. */
  turns: Turns;
  /** Cuts probes short. */
  stopping: AbortSignal;
}

/** A take with its sandbox made and a backend for each server, but no log yet. */
export interface TakeSetup {
  take: OpenTake;
  kinds: ReadonlyMap<string, BackendKind>;
  /** What the log's take starts with. */
  header: Pick<NewTake, "origin" | "world" | "meta">;
  workdir: string | undefined;
  /** The guard for the agent's calls, around its own. */
  guard(inner: Guard | undefined): Guard | undefined;
  /** Undefined for a take with no state to compare. Rejects with a set-up error if the state cannot be read. */
  changes(exchanges: Iterable<Exchange>): Promise<ChangesEvent | undefined>;
  /** Undefined if the outcome cannot be known. `soFar` reads the take, with the agent's answer. */
  commandProbe(checkpoint: StateCondition, soFar: () => TakeLog): Promise<ProbeEvent | undefined>;
  close(): Promise<void>;
}

/** Nothing looks at the state of a take that is not `logged`. */
export async function setUpTake(
  stage: StageSetup,
  request: TakeRequest,
  task: TaskSpec | undefined,
  logged: boolean,
): Promise<TakeSetup> {
  const { source, options, replayer } = stage;
  const { config } = source;
  const local = source.localFor(task);
  const kinds = kindsFor(source, task, stage.recorded);
  if (local.length > 0) await source.mayGoLive();
  const given = replayer || config.sandbox || task?.sandbox ? undefined : options.workdir;
  const plan = given !== undefined || (replayer && local.length === 0) ? undefined : planSandbox(config, task?.sandbox);
  const allLive = kinds.size > 0 && [...kinds.values()].every((kind) => kind === "live");
  const replay = allLive ? undefined : replayer?.open(request, task);
  /** The sandbox holds all the state that a verifier may look at. */
  const whole = !replayer || plan?.servers.every((server) => local.includes(server));

  const take = new OpenTake(source.gate);
  const endTurn = plan?.isPrivate === false ? await stage.turns.take(stage.stopping) : undefined;
  const close = (): Promise<void> =>
    Promise.resolve(replay?.close())
      .finally(() => take.close())
      .finally(endTurn);
  let live: LiveChanges | undefined;
  try {
    const sandbox = plan && (await take.useSandbox(plan));
    live = logged && plan && sandbox ? await watchChanges(take, plan, sandbox, config) : undefined;
  } catch (error) {
    await close().catch(() => {});
    throw error;
  }

  const place = given === undefined ? take.sandbox : { workdir: given, id: "reprise" };
  const workdir = place?.workdir ?? replayer?.workdir;
  const spellings = place ? [place.workdir, realpathSync(place.workdir)] : [workdir];
  const gate = source.gate.with({ workdirs: spellings.filter((spelling) => spelling !== undefined) });
  take.gate = gate;
  if (task) gate.add(secretsOfTask(config, task));
  const probes = task?.checkpoints.flatMap((one) => (one.kind === "state_condition" ? [one.probe] : [])) ?? [];
  const asked = [...probes, ...Object.values(plan?.state ?? {})].map(({ server_id }) => server_id);
  for (const [server, kind] of kinds) {
    if (replay && kind !== "live") take.backends.set(server, replay.backend(server, kind, workdir));
    else {
      const role = { local: replayer !== undefined, probed: asked.includes(server) };
      const backend = await liveBackend(source, server, { ...options, ...role, sandbox: place, gate });
      take.backends.set(server, replay && !whole ? replay.following(server, backend) : backend);
    }
  }

  const declared = localServersOf(config, task?.sandbox);
  const meta = { from: replay?.from?.name, local: declared.length > 0 ? local : undefined };
  return {
    take,
    kinds,
    header: replayer
      ? { origin: "replay", meta }
      : { origin: "record", meta, world: request.world ?? options.world ?? plan?.world },
    workdir,
    guard: (inner) => live?.guard(inner) ?? inner,
    async changes(exchanges) {
      if (live || !replay) return live?.event();
      if (declared.length === 0 && !task?.checkpoints.some(({ kind }) => kind === "change")) return undefined;
      const reset = declared.length > 0 ? declared : resetServersOf(config, task?.sandbox);
      return {
        type: "changes",
        servers: declared,
        ...replay.changes(reset.length > 0 ? reset : stage.recorded, exchanges),
      };
    },
    async commandProbe(checkpoint, soFar) {
      if (!whole) return replay?.commandProbe(checkpoint);
      const messages = (): Json => {
        const all = agentMessages(task?.prompt ?? "", soFar());
        return workdir === undefined ? all : mapStrings(all, (text) => expandWorkdir(text, workdir));
      };
      const hide = (text: string): string => gate.passText(text);
      return runCommandProbe(checkpoint, {
        cwd: config.suiteDir ?? config.dir,
        sandbox: take.sandbox,
        messages,
        hide,
        signal: stage.stopping,
      });
    },
    close,
  };
}
