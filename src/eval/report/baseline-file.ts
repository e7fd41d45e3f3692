import { existsSync, statSync } from "node:fs";
import { didYouMean } from "../../base/document/likely.ts";
import { decodeText } from "../../base/document/text.ts";
import { readBytes } from "../../base/files/read-bytes.ts";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { asString, tryParseJson } from "../../base/json/json.ts";
import { clip, plain } from "../../base/plain-text.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { quoted } from "../../replay/cure.ts";
import { type Baseline, baselineOf, OUTCOMES, type Outcome } from "./baseline.ts";
import { counted } from "./figures.ts";
import { loadRun } from "./load-run.ts";
import { type AgentResults, statusesOf } from "./results.ts";
import { openRuns } from "./shards.ts";

const FORMAT = 1;
const HEADER = `# Reprise baseline, format ${FORMAT}. "reprise report RUN --save-baseline FILE" writes it.`;

/** A saved file, a run, or a folder of one run's shards. */
export async function loadBaseline(path: string): Promise<Baseline> {
  if (!existsSync(path)) {
    const cure = `Run the suite, then make it with: reprise report RUN --save-baseline ${quoted(path)}`;
    throw new RepriseError("baseline-missing", `The baseline ${path} does not exist. ${cure}`);
  }
  if (!statSync(path).isDirectory()) return parseBaseline(path, decodeText(path, readBytes(path)));
  const [run, other] = openRuns([path]);
  if (!run || other) throw new RepriseError("bad-baseline", `${path} holds several runs. Give one as the baseline.`);
  const { results } = await loadRun(run);
  const lack = lackOf(results);
  if (lack) throw new RepriseError("bad-baseline", `${path} cannot be a baseline: ${lack}. Finish that run first.`);
  return baselineOf(results);
}

/** A line for each task, sorted by id, so that a change reads well in a review and merges cleanly. */
export function saveBaseline(path: string, results: AgentResults): void {
  const lack = lackOf(results);
  if (lack) {
    const exit = results.missingShards.length > 0 ? EXIT.inconclusive : EXIT.setup;
    throw new RepriseError("bad-baseline", `${path} was not saved: ${lack}. Finish the run first.`, exit);
  }
  const lines = [...baselineOf(results)].map(([id, outcome]) => `${spelled(id)}: ${outcome}\n`);
  writeAtomically(path, `${HEADER}\n${lines.join("")}`);
}

/** A task with no outcome would be left out of every later gate. */
function lackOf({ tasks, missingShards }: AgentResults): string | undefined {
  if (missingShards.length > 0) return `it lacks ${counted(missingShards.length, "shard")}`;
  const open = tasks.flatMap(statusesOf).filter((status) => status === "error" || status === "missing").length;
  return open > 0 ? `the run has ${counted(open, "attempt")} with an error or with no result` : undefined;
}

function spelled(id: string): string {
  return /^[\p{L}\p{N}_][\p{L}\p{N}_./-]*$/u.test(id) ? id : plain(JSON.stringify(id));
}

function parseBaseline(path: string, text: string): Baseline {
  const baseline = new Map<string, Outcome>();
  for (const [index, written] of text.split("\n").entries()) {
    const line = written.trim();
    const fault = (problem: string): RepriseError =>
      new RepriseError("bad-baseline", `${path}:${index + 1}: ${problem}`);
    if (Number(/^# Reprise baseline, format (\d+)/.exec(line)?.[1]) > FORMAT)
      throw fault("a newer Reprise wrote this baseline. Upgrade mcp-reprise.");
    if (line === "" || line === "---" || line.startsWith("#")) continue;
    if (/^(?:<{7}|={7}|>{7})/.test(line)) throw fault("a merge conflict is left here. Resolve it, or save it again.");
    const [, name = "", word = ""] = /^("(?:[^"\\]|\\.)*"|[^\s"':]+)\s*:\s*(\w+)(?:\s+#.*)?$/.exec(line) ?? [];
    const id = name.startsWith('"') ? asString(tryParseJson(name)) : name;
    if (!id)
      throw fault(`a line must be "TASK: OUTCOME", as --save-baseline writes it, and this is: ${clip(line, 60)}`);
    const outcome = OUTCOMES.find((known) => known === word.toLowerCase());
    if (!outcome) throw fault(`"${word}" is none of ${OUTCOMES.join(", ")}.${didYouMean(word, OUTCOMES)}`);
    if (baseline.has(id)) throw fault(`task "${id}" is listed twice. Keep one line.`);
    baseline.set(id, outcome);
  }
  if (baseline.size > 0) return baseline;
  const cure = `Make it with: reprise report RUN --save-baseline ${quoted(path)}`;
  throw new RepriseError("bad-baseline", `The baseline ${path} lists no task, so nothing could regress. ${cure}`);
}
