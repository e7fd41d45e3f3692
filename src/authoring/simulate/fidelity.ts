import { asObject, jsonEquals } from "../../base/json/json.ts";
import { type Program, type Simulated, Simulation } from "../../engine/simulator/simulation.ts";
import type { Fidelity } from "../../engine/simulator/simulator-files.ts";
import { answerText, hasFailed } from "../../eval/model/transcript.ts";
import { wordOverlap } from "../../eval/model/word-overlap.ts";
import { historyOf, type Sample } from "./samples.ts";

export type Figures = Pick<Fidelity, "exchanges" | "accuracy" | "f1" | "exact" | "similarity">;

export interface Comparison {
  sample: Sample;
  simulated: Simulated;
  /** Both succeeded, or both failed. */
  agrees: boolean;
  exact: boolean;
  similarity: number;
}

/** Asks a simulator each recorded call, after the writes that came before it. */
export async function compare(program: Program, samples: readonly Sample[]): Promise<Comparison[]> {
  const states = new Map<string, Simulation | string>();
  const comparisons: Comparison[] = [];
  for (const sample of samples) {
    let simulation: Simulation | string = new Simulation(program);
    for (const write of historyOf(sample)) {
      if (typeof simulation === "string") break;
      simulation = states.get(write.id) ?? (await simulation.after(write.tool, write.arguments));
      states.set(write.id, simulation);
    }
    const simulated =
      typeof simulation === "string" ? { fault: simulation } : await simulation.call(sample.tool, sample.arguments);
    comparisons.push(comparisonOf(sample, simulated));
  }
  return comparisons;
}

function comparisonOf(sample: Sample, simulated: Simulated): Comparison {
  if ("fault" in simulated) return { sample, simulated, agrees: false, exact: false, similarity: 0 };
  const agrees = hasFailed(sample) === hasFailed(simulated);
  const [real, own] = [answerText(sample), answerText(simulated)];
  const recorded = asObject(sample.result);
  // A simulator has no way to give a JSON-RPC error, so one counts as a tool error with its message.
  const same =
    sample.error === undefined
      ? ["content", "structuredContent"].every((field) => jsonEquals(recorded[field], simulated.result[field]))
      : real === own;
  return { sample, simulated, agrees, exact: agrees && same, similarity: wordOverlap(real, own) };
}

/** Success is the positive class. Where the simulator gave no answer it is wrong, whatever the server did. */
export function figuresOf(comparisons: readonly Comparison[]): Figures {
  const total = (value: (comparison: Comparison) => number | boolean): number =>
    comparisons.reduce((sum, comparison) => sum + Number(value(comparison)), 0);
  const share = (part: number, whole: number): number => (whole === 0 ? 0 : Math.floor((part / whole) * 1e4) / 1e4);
  const exchanges = comparisons.length;
  const mean = (value: (comparison: Comparison) => number | boolean): number => share(total(value), exchanges);
  const agreeing = total(({ agrees }) => agrees);
  const truePositives = total(({ agrees, sample }) => agrees && !hasFailed(sample));
  return {
    exchanges,
    accuracy: mean(({ agrees }) => agrees),
    f1: share(2 * truePositives, 2 * truePositives + exchanges - agreeing),
    exact: mean(({ exact }) => exact),
    similarity: mean(({ similarity }) => similarity),
  };
}
