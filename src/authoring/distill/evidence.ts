/** What a take had to read. It decides no verdict, but tells whether a gap in the cassette kept the agent from it. */

import { type Json, leavesOf } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import type { Checkpoint } from "../../scoring/task/task-spec.ts";
import { searchFor } from "../../scoring/task/wording.ts";
import { termsIn } from "./facts.ts";
import { lastStepOf, type Sighting, type Sources } from "./sources.ts";

const MAX_VALUES = 8;
/** Of a long task, only the first demands are traced back. */
const MAX_DEMANDS = 200;

/** The values in results behind these demands. For a figure that was worked out, that is a figure of each last read. */
export function evidenceFor(demands: readonly Json[], isAnswer: boolean, sources: Sources): Sighting[] {
  const texts = demands.slice(0, MAX_DEMANDS).flatMap((demand) =>
    Array.from(leavesOf(demand), ([leaf]) => leaf ?? [])
      .flat()
      .map(String),
  );
  const found: Sighting[] = [];
  let workedOut = false;
  for (const text of texts.filter((one) => !sources.prompt.holds(one))) {
    const whole = text.length < 40 ? sources.sighting(text) : undefined;
    const terms = whole ? [] : termsIn(text.slice(0, 2000), sources);
    found.push(
      ...[whole, ...terms.map((term) => (term.from === "result" ? sources.sighting(term.text) : undefined))].filter(
        (one) => one !== undefined,
      ),
    );
    workedOut ||= terms.some(({ from, kind }) => from === "nowhere" && kind !== "address");
  }
  const reads = readsOf(sources);
  if (workedOut)
    found.push(
      ...reads.flatMap((call) => tellingValues(call, sources).find(({ kind }) => kind === "number") ?? []).slice(-4),
    );
  // An answer such as "no" is in no result, and rests on what was read last.
  if (found.length === 0 && isAnswer)
    found.push(
      ...mainReads(sources)
        .slice(-1)
        .flatMap((call) => tellingValues(call, sources).slice(0, 1)),
    );
  const isRead = new Set(reads);
  const shown = found.filter((one) => isRead.has(one.call) && isSearchable(one, sources));
  return [...new Map(shown.map((one) => [one.text, one])).values()].slice(0, MAX_VALUES);
}

export function evidenceCheckpoint(values: readonly string[]): Checkpoint {
  return {
    checkpoint_id: "evidence",
    kind: "value_produced",
    required: false,
    predicate: { contains_all: [...values] },
    scope: "any_tool_result",
  };
}

/** The reads of what the prompt names, or else the last read. */
export function mainReads(sources: Sources): Exchange[] {
  const reads = readsOf(sources);
  const isNamed = (call: Exchange): boolean =>
    Array.from(leavesOf(call.arguments), ([leaf]) => lastStepOf(String(leaf))).some(
      (text) => text.length > 2 && sources.prompt.holds(text),
    );
  const named = reads.filter(isNamed);
  return named.length > 0 ? named.slice(0, MAX_VALUES) : reads.slice(-1);
}

/** For a task that would otherwise pass an idle agent: any one of these reads must be made, by whatever tool. */
export function readCheckpoint(reads: readonly Exchange[], sources: Sources): Checkpoint {
  const values = reads.flatMap((call) =>
    tellingValues(call, sources)
      .slice(0, 3)
      .map(({ text }) => text),
  );
  if (values.length > 0)
    return {
      checkpoint_id: "read",
      kind: "value_produced",
      predicate: { contains_any: values.slice(0, 12) },
      scope: "any_tool_result",
    };
  const equivalence_set = reads.map(({ server, tool = "", arguments: args }) => {
    const named = Object.entries(args).filter(([, value]) => typeof value === "string");
    return { server_id: server, tool_name: tool, arg_predicate: { must_include: Object.fromEntries(named) } };
  });
  return { checkpoint_id: "read", kind: "tool_effect", equivalence_set, must_succeed: true };
}

function readsOf({ calls, trace }: Sources): Exchange[] {
  return calls.filter((call) => trace.effectOfCall(call) !== "write");
}

/** The values that a result was the first to show, figures before words and the longest first. */
function tellingValues(call: Exchange, sources: Sources): Sighting[] {
  const rank = ({ kind, text }: Sighting): number =>
    (kind === "word" ? 0 : kind === "instant" ? 20 : 100) + Math.min(text.length, 40);
  const news = (sources.news.get(call) ?? [])
    .slice(0, 500)
    .filter(({ text }) => !sources.prompt.holds(text) && !text.includes(","));
  return news
    .sort((a, b) => rank(b) - rank(a))
    .slice(0, 20)
    .filter((one) => isSearchable(one, sources));
}

function isSearchable({ call, text }: Sighting, { trace }: Sources): boolean {
  const search = searchFor(text);
  return search(trace.said(call)) && !search(trace.asked(call));
}
