/** The reads that a task requires: those whose results fed a write, the answer, or another such read. */
import type { Exchange } from "../../cassette/records.ts";
import { normalPath } from "../../mcp/tools/arguments.ts";
import { END } from "../../scoring/check/assessment.ts";
import type { Constraint } from "./constraint.ts";
import { constraintsOf } from "./constraints.ts";
import type { Effect } from "./effects.ts";
import type { Fact } from "./facts.ts";
import { argumentsIn, changesState } from "./roles.ts";
import { type Sources, searchForWhole } from "./sources.ts";
import { termsIn } from "./terms.ts";
import { contentWords } from "./words.ts";

/** What one call's result gave to one use. Any call that gives the same will do. */
export interface Reading {
  call: Exchange;
  values: Set<string>;
  /** A figure that a tool could have worked out instead, and one of its inputs from this result. */
  either?: [input: string, figure: string];
  /** It only listed a file. It counts as a step, but the call that then named the file proves that it was found. */
  locates: boolean;
  /** The effects that used it. */
  feeds: Set<Effect>;
}

const MAX_VALUES = 4;

export function readingsOf(sources: Sources, effects: readonly Effect[], answer: readonly Fact[]): Reading[] {
  // One for each use of a result, since a write need wait only for its own values.
  const readings = new Map<string, Reading>();
  const note = (call: Exchange, effect: Effect | undefined, value?: string, locates = false): Reading => {
    const key = `${call.seq} ${effect && effects.indexOf(effect)} ${locates}`;
    const reading = readings.get(key) ?? { call, values: new Set(), locates, feeds: new Set() };
    readings.set(key, reading);
    if (value !== undefined && reading.values.size < MAX_VALUES) reading.values.add(value);
    if (effect) reading.feeds.add(effect);
    return reading;
  };
  const use = ({ text, from, teller, listed, inputs }: Fact, seq: number, effect?: Effect): void => {
    if (teller) note(teller, effect, text, listed);
    if (from !== "computed") return;
    const told = (inputs ?? []).flatMap((input) => {
      const call = sources.teller(input, seq);
      return call ? [{ call, input }] : [];
    });
    for (const { call, input } of told.sort((a, b) => b.input.length - a.input.length))
      note(call, effect).either ??= [input, text];
    const read = told.length === 0 ? likeliestRead(sources, seq) : undefined;
    if (read) note(read, effect, tellingValue(sources, read));
  };
  for (const effect of effects) {
    const [{ call, constraints }] = effect;
    for (const { fact, about } of constraints) if (fact && about !== "kept") use(fact, call.seq, effect);
  }
  for (const fact of answer) use(fact, END);
  for (const read of readings.size + effects.length === 0 ? pointedReads(sources) : [])
    note(read, undefined, tellingValue(sources, read));
  const required = new Set(effects.map(([{ call }]) => call));
  // A map's iteration also visits what is added on the way, so this follows each chain to its start.
  for (const { call } of readings.values()) {
    for (const constraint of required.has(call) ? [] : constraintsOf(call, call.arguments, sources)) {
      // Any result holds a value of one or two characters.
      if (constraint.fact?.teller && constraint.fact.text.length > 2 && !isFolderOnTheWay(constraint, sources))
        note(constraint.fact.teller, undefined, constraint.fact.text, constraint.fact.listed);
    }
  }
  return merged(readings.values()).sort((a, b) => a.call.seq - b.call.seq);
}

/** Uses of one result share a reading if they need the same of it. */
function merged(readings: Iterable<Reading>): Reading[] {
  const kept: Reading[] = [];
  for (const reading of readings) {
    const { call, values, either, feeds } = reading;
    const twin = kept.find((other) => {
      const within =
        other.call === call &&
        other.locates === reading.locates &&
        [...values].every((value) => other.values.has(value));
      if (within && feeds.size === 0 && !either) return true;
      return within && values.size === other.values.size && (values.size > 0 || either?.[0] === other.either?.[0]);
    });
    if (!twin) kept.push(reading);
    else for (const effect of feeds) twin.feeds.add(effect);
  }
  return kept;
}

/** A search or a tree reaches a file without ever naming its folder in a call. */
function isFolderOnTheWay({ matcher }: Constraint, { calls }: Sources): boolean {
  const folder = `${normalPath(String(matcher.equals))}/`;
  return calls.some((call) =>
    argumentsIn(call.arguments).some(
      ({ role, value }) => role === "path" && normalPath(String(value)).startsWith(folder),
    ),
  );
}

/** Where nothing can be traced, the last read of something that the prompt names, or else the last read. */
function likeliestRead(sources: Sources, seq: number): Exchange | undefined {
  const reads = sources.before(seq).filter((call) => !changesState(sources.trace, call));
  const named = (call: Exchange): boolean =>
    constraintsOf(call, call.arguments, sources).some(({ fact }) => fact?.from === "prompt");
  return reads.findLast(named) ?? reads.at(-1);
}

/** With no answer to go by: the reads of what the prompt names, and the end of the trail that the last of them starts. */
function pointedReads(sources: Sources): Exchange[] {
  const reads = sources.calls.filter((call) => !changesState(sources.trace, call));
  const aims = new Map(reads.map((call) => [call, constraintsOf(call, call.arguments, sources)]));
  const named = reads.filter((call) =>
    aims
      .get(call)
      ?.some(
        (aim) => aim.fact?.from === "prompt" && aim.matcher.equals !== undefined && !isFolderOnTheWay(aim, sources),
      ),
  );
  const start = likeliestRead(sources, END);
  const trail = new Set(start ? [start] : []);
  for (const call of reads)
    if (aims.get(call)?.some(({ fact }) => fact?.teller && trail.has(fact.teller))) trail.add(call);
  return [...named, ...[...trail].slice(-1)];
}

/** A value that shows that this result was seen: best of all, one from a line about what the prompt and the answer speak of. */
function tellingValue(sources: Sources, call: Exchange): string | undefined {
  const subject = new Set(contentWords(`${sources.prompt}\n${sources.trace.log.take.answer ?? ""}`));
  const lines = sources.trace.said(call).raw.split("\n", 2000);
  const relevance = new Map(lines.map((line) => [line, contentWords(line).filter((word) => subject.has(word)).length]));
  const fields = sources.fieldsOf(call);
  for (const line of lines.sort((a, b) => (relevance.get(b) ?? 0) - (relevance.get(a) ?? 0)).slice(0, 50)) {
    const terms = termsIn(line).filter(({ text, doubtful }) => text.length > 2 && (!doubtful || fields.includes(text)));
    const found = terms.find(
      ({ text }) =>
        !sources.inPrompt(text) &&
        !searchForWhole(text)(sources.trace.asked(call)) &&
        sources.teller(text, call.seq + 1) === call,
    );
    if (found) return found.text;
  }
  const isTelling = (field: string): boolean => field.length > 2 || (fields.length === 1 && /^\d+$/.test(field));
  return fields.find(
    (field) => isTelling(field) && !sources.inPrompt(field) && sources.teller(field, call.seq + 1) === call,
  );
}
