/** DynamicMCPBench knows no outcomes. Each becomes the nearest thing that it can score, or is counted as lost. */

import { changesIn } from "../../cassette/changes.ts";
import type { TakeLog } from "../../cassette/records.ts";
import { isPath } from "../../mcp/tools/meaning.ts";
import type { Rules } from "../../mcp/tools/rules.ts";
import { succeeded, Trace } from "../../scoring/check/trace.ts";
import { FactText } from "../../scoring/task/facts/fact-text.ts";
import { asYesOrNo } from "../../scoring/task/facts/yes-no.ts";
import type { ArgPredicate, Fact, Matcher } from "../../scoring/task/predicates.ts";
import { ANSWER_ID } from "../../scoring/task/problems.ts";
import { type Checkpoint, isRequired, rangeOf, type TaskSpec, type ToolEffect } from "../../scoring/task/task-spec.ts";
import type { Summary } from "../import/summary.ts";

/** The task with calls in place of its changes and a value in place of its answer. `log` is its reference take. */
export function withoutOutcomes(task: TaskSpec, log: TakeLog | undefined, rules: Rules, summary: Summary): TaskSpec {
  const wanted = task.checkpoints.filter(
    (one) => isRequired(one) && rangeOf("count" in one ? one.count : undefined).min > 0,
  );
  summary.lose("Checkpoints that are evidence or optional", task.checkpoints.length - wanted.length);
  summary.lose("Tasks' nothing_else, so their scorer allows any further write", Number(Boolean(task.nothing_else)));
  const changes = wanted.filter(({ kind }) => kind === "change").length;
  const writes = changes > 0 && log ? localWrites(log, rules) : [];
  summary.lose(
    writes.length > 0
      ? "Changes that became the reference's writes, whatever they write"
      : "Changes with no reference take to show their writes",
    changes,
  );
  const kept = wanted.flatMap((checkpoint): Checkpoint[] => {
    if (checkpoint.kind === "change") return [];
    return [
      checkpoint.kind === "tool_effect" ? plainEffect(checkpoint, summary) : { ...checkpoint, required: undefined },
    ];
  });
  const checkpoints = [...kept, ...writes, ...answerValues(task.answer ?? [], log?.take.answer, summary)];
  return { ...task, checkpoints, answer: undefined, answer_pairs: undefined, nothing_else: undefined };
}

/** A checkpoint for each tool and path that the reference wrote with on a local server. */
function localWrites(log: TakeLog, rules: Rules): ToolEffect[] {
  const [trace, servers] = [new Trace(log, rules), changesIn(log.events)?.servers ?? []];
  const writes = new Map<string, ToolEffect>();
  for (const call of trace.calls) {
    const { server: server_id, tool: tool_name, seq } = call;
    const isLocal = servers.length === 0 || servers.includes(server_id);
    if (!tool_name || !isLocal || !succeeded(call) || trace.effectOfCall(call) === "read") continue;
    const paths = Object.entries(call.arguments).filter(
      ([name, value]) => typeof value === "string" && isPath(name, value),
    );
    writes.set(JSON.stringify([server_id, tool_name, paths]), {
      checkpoint_id: `write-at-${seq}`,
      kind: "tool_effect",
      equivalence_set: [{ server_id, tool_name }],
      arg_predicate: { must_include: Object.fromEntries(paths) },
      must_succeed: true,
    });
  }
  return [...writes.values()];
}

/** Their scorer compares letter by letter, so each fact is accepted as the task and as the reference spell it. */
function answerValues(facts: readonly Fact[], message: string | undefined, summary: Summary): Checkpoint[] {
  const values = facts.map((fact) => [fact].flat()).filter(([first = ""]) => asYesOrNo(first) === undefined);
  summary.lose("Answers of yes or no", facts.length - values.length);
  summary.lose("Answers that became values to find anywhere in the final message", Number(values.length > 0));
  const text = new FactText(message ?? "");
  return values.map((spellings, index) => {
    const found = spellings.flatMap((fact) =>
      Array.from(text.find(fact), (tokens) => text.plain.slice(tokens[0]?.start, tokens.at(-1)?.end)),
    );
    return {
      checkpoint_id: `${ANSWER_ID}-fact-${index + 1}`,
      kind: "value_produced",
      predicate: { contains_any: [...new Set([...spellings, ...found])] },
      scope: "final_assistant_message",
    };
  });
}

function plainEffect(checkpoint: ToolEffect, summary: Summary): ToolEffect {
  const { min, max } = rangeOf(checkpoint.count);
  summary.lose("Counts, which became at least once", Number(min > 1 || Number.isFinite(max)));
  const plain = (predicate: ArgPredicate | undefined): ArgPredicate | undefined => {
    if (!predicate) return undefined;
    summary.lose("Demands that other arguments stay out", Number(predicate.nothing_else === true));
    const matchers = Object.entries(predicate.must_match ?? {}).flatMap(([name, matcher]) => {
      const left = plainMatcher(matcher, summary);
      return left ? [[name, left]] : [];
    });
    return { must_include: predicate.must_include, must_match: Object.fromEntries(matchers) };
  };
  const equivalence_set = checkpoint.equivalence_set.map((tool) => ({
    ...tool,
    arg_predicate: plain(tool.arg_predicate),
  }));
  return {
    ...checkpoint,
    equivalence_set,
    arg_predicate: plain(checkpoint.arg_predicate),
    count: undefined,
    required: undefined,
  };
}

/** Undefined if nothing is left of it. A fact with several spellings, or one that is a number or a date, is dropped. */
function plainMatcher(matcher: Matcher, summary: Summary): Matcher | undefined {
  const { facts, made_by, contains_none, in_any_order, ...rest } = matcher;
  if (!(facts ?? made_by ?? contains_none ?? in_any_order)) return rest;
  summary.lose("Conditions on free text, made values and lists, of which only plain words are kept");
  const words = (facts ?? []).filter(
    (fact): fact is string => typeof fact === "string" && /^\p{L}[\p{L}\d -]*$/u.test(fact),
  );
  const contains_all = [...(rest.contains_all ?? []), ...words];
  const left = { ...rest, ...(contains_all.length > 0 && { contains_all }) };
  return Object.values(left).some((part) => part !== undefined) ? left : undefined;
}
