import { realpathSync } from "node:fs";
import { mapStrings } from "../base/json/json.ts";
import type { NewTake } from "../cassette/cassette-writer.ts";
import type { TakeLog } from "../cassette/records.ts";
import { OpenTake } from "../engine/open-take.ts";
import { expandWorkdir } from "../mcp/wire/workdir.ts";
import type { ProbeEvent } from "../scoring/check/probe-event.ts";
import type { StateCondition, TaskSpec } from "../scoring/task/task-spec.ts";
import type { Place } from "../suite/config/variables.ts";
import { planSandbox } from "../suite/sandbox/sandbox-plan.ts";
import { agentMessages } from "./agent-messages.ts";
import { runCommandProbe } from "./command-probe.ts";
import type { LiveOptions } from "./live-backend.ts";
import { liveBackend } from "./live-backend.ts";
import type { BackendKind } from "./mode.ts";
import type { Replayer } from "./replayer.ts";
import type { TakeRequest } from "./stage.ts";
import type { StageSource } from "./stage-source.ts";

/** What all the takes of a stage are set up from. */
export interface StageSetup {
  source: StageSource;
  options: LiveOptions;
  kinds: ReadonlyMap<string, BackendKind>;
  /** Absent in the modes that replay nothing. */
  replayer: Replayer | undefined;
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
  /** Undefined if the outcome cannot be known. `soFar` reads the take, with the agent's answer. */
  commandProbe(checkpoint: StateCondition, soFar: () => TakeLog): Promise<ProbeEvent | undefined>;
  close(): Promise<void>;
}

export async function setUpTake(
  stage: StageSetup,
  request: TakeRequest,
  task: TaskSpec | undefined,
): Promise<TakeSetup> {
  const { source, options, kinds, replayer } = stage;
  const { config } = source;
  const replay = replayer?.open(request, task);
  const take = new OpenTake(source.gate);
  const place = replay ? undefined : await placeFor(take, stage, task);
  const workdir = place?.workdir ?? replayer?.workdir;
  const spellings = place ? [place.workdir, realpathSync(place.workdir)] : [workdir];
  const gate = source.gate.with({ workdirs: spellings.filter((spelling) => spelling !== undefined) });
  take.gate = gate;
  for (const [server, kind] of kinds) {
    const replayed = kind === "live" ? undefined : replay?.backend(server, kind, workdir);
    take.backends.set(server, replayed ?? (await liveBackend(source, server, { ...options, sandbox: place, gate })));
  }
  return {
    take,
    kinds,
    header: replay
      ? { origin: "replay", meta: { from: replay.from?.name } }
      : { origin: "record", world: request.world ?? options.world ?? take.sandbox?.world },
    workdir,
    async commandProbe(checkpoint, soFar) {
      if (replay) return replay.commandProbe(checkpoint);
      return runCommandProbe(checkpoint, {
        cwd: config.dir,
        sandbox: take.sandbox,
        messages() {
          const messages = agentMessages(task?.prompt ?? "", soFar());
          return workdir === undefined ? messages : mapStrings(messages, (text) => expandWorkdir(text, workdir));
        },
        hide: (text) => gate.passText(text),
        signal: stage.stopping,
      });
    },
    close: () => Promise.resolve(replay?.close()).finally(() => take.close()),
  };
}

/** A fresh sandbox, or else the folder that the user gave. */
async function placeFor(
  take: OpenTake,
  { source: { config }, options }: StageSetup,
  task?: TaskSpec,
): Promise<Place | undefined> {
  const given = config.sandbox || task?.sandbox ? undefined : options.workdir;
  if (given !== undefined) return { workdir: given, id: "reprise" };
  const plan = planSandbox(config, task?.sandbox);
  return plan && take.useSandbox(plan);
}
