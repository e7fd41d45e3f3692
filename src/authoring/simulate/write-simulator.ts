/** A model writes a simulator from recorded calls, and mends it wherever it disagrees with them. */
import { z } from "zod";
import { type Json, type JsonObject, stringifyJson } from "../../base/json/json.ts";
import type { Program } from "../../engine/simulator/simulation.ts";
import { ask } from "../../eval/model/ask.ts";
import type { Model } from "../../eval/model/model.ts";
import { shortenedJson } from "../../eval/model/transcript.ts";
import { jsonObject } from "../../scoring/task/fields.ts";
import { type Comparison, compare, type Figures, figuresOf } from "./fidelity.ts";
import { historyOf, type Sample, type Samples } from "./samples.ts";

const EXAMPLE_CHARACTERS = 150_000;
const DISAGREEMENT_CHARACTERS = 40_000;
const STRING_CHARACTERS = 8000;

const SIMULATOR_PROMPT = `You write a simulator of one MCP server from its tools' definitions and recorded calls. \
It will answer calls that were never recorded, and is scored on recorded calls that you are not shown. So model how the \
server works; a table of the examples is worthless.

"state" is the server's data before any write, as a JSON tree rooted at its user: collections are maps keyed by id, and \
a link is a field that holds an id. Rebuild it from all that the examples reveal, and invent nothing. Each example's \
"after" lists the writes that had been made before it; their effects do not belong in "state". If "given_state" is \
present, write for that tree and leave "state" out.

"code" is one ES module:
  export function simulate(state, tool, args) { ...; return { state, result }; }
- result is an MCP tool result: { content: [{ type: "text", text }], structuredContent?, isError? }. Match the recorded \
wording, key order and indentation exactly, and give structuredContent wherever the server does.
- Check the arguments as the server does and in its order. For a bad call or a missing thing, return its error text with \
isError: true. Where an example has "error" in place of "result", return that message in the same way.
- You may change state in place. A write must show in later reads. Keep nothing outside state.
- Throw for a call whose answer you cannot know, such as data that no example reveals. That is reported as a gap, which \
is better than a made-up answer.
- It is plain synchronous JavaScript with no imports, I/O, timers or console. Date is fixed and Math.random is seeded.
- Text such as \${workdir} or \${secret:NAME} is a literal placeholder. Keep it as it is.

If "previous" is present, it is your earlier simulator, and "disagreements" shows where it differs from the server. Find \
the rule behind each one, and send the whole simulator again.`;

export interface Writing {
  /** A context tree that a person made, which the model must keep. */
  state?: Json;
  /** How often the simulator may be sent back. */
  repairs: number;
  onDraft?(draft: number, figures: Figures): void;
}

/** The best of its drafts. The model never sees the answer to a held-out call. */
export async function writeSimulator(model: Model, samples: Samples, writing: Writing): Promise<Program> {
  const { tools, training, now } = samples;
  const schema = z.object({ code: z.string().min(1), state: writing.state ? jsonObject.optional() : jsonObject });
  const material = {
    tools,
    given_state: writing.state,
    examples: fitting(training.map(exampleOf), EXAMPLE_CHARACTERS),
  };
  let best: { program: Program; score: number; wrong: Comparison[] } | undefined;
  for (let draft = 1; ; draft++) {
    const previous = best && { code: best.program.code, state: writing.state ? undefined : best.program.state };
    const disagreements = best && fitting(best.wrong.map(disagreementOf), DISAGREEMENT_CHARACTERS);
    const data = { ...material, previous, disagreements };
    // A repair that was no better is asked for again with the same material, so it must not be deterministic.
    const reply = await ask(model, { instructions: SIMULATOR_PROMPT, data, schema, temperature: 0.4 });
    const program = { code: reply.code, state: writing.state ?? reply.state ?? {}, now };
    const comparisons = await compare(program, training);
    const figures = figuresOf(comparisons);
    writing.onDraft?.(draft, figures);
    const score = figures.accuracy + figures.similarity + figures.exact;
    const wrong = comparisons.filter(({ exact }) => !exact).sort((a, b) => Number(a.agrees) - Number(b.agrees));
    if (!best || score > best.score) best = { program, score, wrong };
    if (best.wrong.length === 0 || draft > writing.repairs) return best.program;
  }
}

function exampleOf(sample: Sample): JsonObject {
  const { tool, arguments: args, result, error } = sample;
  const after = historyOf(sample).map((write) => ({ tool: write.tool, arguments: write.arguments }));
  return { after, tool, arguments: args, result, error };
}

function disagreementOf({ sample, simulated }: Comparison): JsonObject {
  return { ...exampleOf(sample), yours: "fault" in simulated ? `No answer: ${simulated.fault}` : simulated.result };
}

function fitting(items: readonly JsonObject[], budget: number): Json[] {
  let left = budget;
  return items
    .map((item) => shortenedJson(item, STRING_CHARACTERS))
    .filter((item) => {
      const size = stringifyJson(item).length;
      if (size > left) return false;
      left -= size;
      return true;
    });
}
