import { existsSync } from "node:fs";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { stringifyJson } from "../../base/json/json.ts";
import type { CassetteReader } from "../../cassette/cassette-reader.ts";
import {
  FIDELITY_FORMAT,
  type Fidelity,
  readCode,
  readFidelity,
  readState,
  simulatorPaths,
} from "../../engine/simulator/simulator-files.ts";
import type { Model } from "../../eval/model/model.ts";
import { rulesOf } from "../../suite/config/config.ts";
import { planSandbox } from "../../suite/sandbox/sandbox-plan.ts";
import type { Suite } from "../../suite/suite.ts";
import { compare, figuresOf } from "./fidelity.ts";
import { samplesOf } from "./samples.ts";
import { type Writing, writeSimulator } from "./write-simulator.ts";

/** With fewer, one lucky answer would decide whether a simulator is used. */
const MIN_HELD_OUT = 5;

export interface SimulateOptions extends Omit<Writing, "state"> {
  /** Writes the simulator if there is none. Without it, one that exists is only measured. */
  model?: Model;
  /** Replaces an existing simulator and its context tree. */
  force?: boolean;
  threshold: number;
  /** Whether the suite may be written to. */
  save: boolean;
}

/** `fault` is the first reason why the simulator gave no answer, if it ever did. */
export type Measured = { fidelity: Fidelity; fault?: string } | { problem: string };

/** Writes one server's simulator where that is wanted, and measures it on the held-out calls. */
export async function simulateServer(
  suite: Suite,
  cassette: CassetteReader,
  server: string,
  options: SimulateOptions,
): Promise<Measured> {
  const paths = simulatorPaths(suite.paths.simulators, server);
  const author = options.force || !existsSync(paths.code) ? options.model : undefined;
  if (!author && !existsSync(paths.code)) return { problem: `There is no ${paths.code}. Write it, or give --model.` };
  const reset = planSandbox(suite.config)?.servers.includes(server) ?? false;
  const samples = samplesOf(cassette, server, rulesOf(suite.config), reset);
  const { heldOut, training, world, now } = samples;
  if (heldOut.length < MIN_HELD_OUT) {
    const count = heldOut.length + training.length;
    return { problem: `Its ${count} recorded calls are too few to measure a simulator on. "reprise widen" adds more.` };
  }
  const state = author && options.force ? undefined : readState(paths.state);
  const program = author
    ? await writeSimulator(author, samples, { ...options, state })
    : { code: readCode(paths), state: state ?? {}, now };
  const comparisons = await compare(program, heldOut);
  const model = author ? author.id : readFidelity(paths)?.model;
  const fidelity = {
    format: FIDELITY_FORMAT,
    world,
    model,
    ...figuresOf(comparisons),
    threshold: options.threshold,
  } as const;
  // The figures go first, so that a model's code is never there without them.
  if (options.save) writeAtomically(paths.fidelity, `${stringifyJson(fidelity, 2)}\n`);
  if (author && state === undefined) writeAtomically(paths.state, `${stringifyJson(program.state, 2)}\n`);
  if (author) writeAtomically(paths.code, program.code);
  const [fault] = comparisons.flatMap(({ simulated }) => ("fault" in simulated ? simulated.fault : []));
  return { fidelity, fault };
}
