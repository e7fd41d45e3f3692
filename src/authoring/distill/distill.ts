/** From successful takes and their prompt to a TaskSpec, with no model. docs/distilling.md says what is kept and why. */

import { asObject, type Json } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import type { Exchange, TakeLog } from "../../cassette/records.ts";
import { NO_RULES, type Rules } from "../../mcp/tools/rules.ts";
import { succeeded, Trace } from "../../scoring/check/trace.ts";
import { closingLine } from "../../scoring/task/closing-line.ts";
import {
  type Checkpoint,
  defineTask,
  isRequired,
  type TaskSpec,
  type ToolEffect,
} from "../../scoring/task/task-spec.ts";
import { answerOf, pairsOf } from "./answer.ts";
import { evidenceCheckpoint, evidenceFor, mainReads, readCheckpoint } from "./evidence.ts";
import { type Outcomes, outcomesOf } from "./outcomes.ts";
import { type Outcome, sharedFacts, sharedOutcomes, withSameWrite } from "./shared.ts";
import { Sources } from "./sources.ts";
import { slugOf } from "./task-id.ts";

export interface DistillOptions {
  /** Takes that did the task well. The first is the reference. */
  logs: readonly TakeLog[];
  prompt: string;
  /** The default is made from the prompt. */
  taskId?: string;
  rules?: Rules;
  /** The facts of the answer, in place of those that the reference gives. */
  expect?: readonly string[];
  /** Any other takes. They are searched only for tools that do the same as a required one. */
  evidence?: Iterable<TakeLog>;
  /** Hears what could not be pinned down, each with its cure. */
  warn?(text: string): void;
}

export function distill({
  logs,
  prompt,
  taskId,
  rules = NO_RULES,
  expect,
  evidence = [],
  warn = () => {},
}: DistillOptions): TaskSpec {
  const read = (log: TakeLog, tell = warn): Outcomes => outcomesOf(new Sources(new Trace(log, rules), prompt), tell);
  const takes = logs.map((log) => read(log));
  const [reference, ...others] = takes;
  const idle = takes.find(({ draft }) => draft.sources.calls.length === 0);
  if (!reference || idle) {
    const message = `Take "${idle?.draft.sources.trace.log.take.name}" has no call that succeeded, so there is nothing to distill. Give another --take.`;
    throw new RepriseError("nothing-to-distill", message);
  }
  const { sources } = reference.draft;
  const { take } = sources.trace.log;

  let outcomes = others.reduce((ours, other) => sharedOutcomes(ours, other.checkpoints, warn), reference.checkpoints);
  for (const log of outcomes.some(({ kind }) => kind === "tool_effect") ? evidence : []) {
    if (!hasOtherTool(log, reference.writes, rules)) continue;
    const theirs = read(log, () => {}).checkpoints.filter((one): one is ToolEffect => one.kind === "tool_effect");
    outcomes = outcomes.map((one) => (one.kind === "tool_effect" ? withSameWrite(one, theirs) : one));
  }
  const required = outcomes.filter(isRequired);
  const messages = logs
    .slice(1)
    .flatMap(({ take: { answer } }) => (answer === undefined ? [] : (closingLine(answer) ?? answer)));
  const answer = expect?.length
    ? [...expect]
    : sharedFacts(answerOf(take.answer ?? "", required.length > 0, reference.draft), messages);
  const pairs = pairsOf(take.answer ?? "", answer, sources);

  const seen = evidenceFor(
    [...answer.map((fact) => [fact].flat()[0] ?? ""), ...required.map(valuesIn)],
    answer.length > 0,
    sources,
  );
  const checkpoints: Checkpoint[] = [...outcomes];
  const reads = required.length + answer.length === 0 ? mainReads(sources) : [];
  if (required.length + answer.length === 0) {
    if (takes.some(({ checkpoints: own }) => own.length > 0) || reads.length === 0) throw nothingToRequire(logs.length);
    checkpoints.push(readCheckpoint(reads, sources));
  } else if (seen.length > 0) checkpoints.push(evidenceCheckpoint(seen.map(({ text }) => text)));

  const except = [...new Set(takes.flatMap((one) => one.except))];
  const ids = new Set(required.map(({ checkpoint_id }) => checkpoint_id));
  const steps = new Set([...reference.writes, ...reads, ...seen.map(({ call }) => call)]);
  return defineTask({
    task_id: taskId ?? take.taskId ?? (slugOf(prompt) || "task"),
    prompt,
    reference_take: take.name,
    now: localDate(take.startedAt),
    servers_used: [...new Set(takes.flatMap(({ draft }) => draft.sources.calls.map(({ server }) => server)))],
    checkpoints,
    nothing_else: except.length > 0 ? { except } : true,
    answer: answer.length > 0 ? answer : undefined,
    answer_pairs: pairs.length > 0 ? pairs : undefined,
    ordering:
      others.length > 0
        ? []
        : reference.ordering.filter(({ before_id, after_id }) => ids.has(before_id) && ids.has(after_id)),
    ...traitsOf(
      sources.trace,
      steps.size > 0 ? [...steps] : sources.calls.slice(-1),
      required.length > 0,
      seen.map(({ text }) => text),
    ),
  });
}

function nothingToRequire(takes: number): RepriseError {
  const cause =
    takes > 1 ? "The takes have no change or answer in common" : "The take left no change, and gave no answer";
  const cure =
    "Check --take and --prompt, and give the answer with --expect. If a local server keeps its state outside ${workdir}, name that in sandbox.state";
  return new RepriseError("nothing-to-distill", `${cause}. ${cure}.`);
}

function hasOtherTool(log: TakeLog, writes: readonly Exchange[], rules: Rules): boolean {
  const trace = new Trace(log, rules);
  const [servers, tools] = [new Set(writes.map(({ server }) => server)), new Set(writes.map(({ tool }) => tool))];
  return trace.calls.some(
    (call) =>
      servers.has(call.server) && !tools.has(call.tool) && succeeded(call) && trace.effectOfCall(call) !== "read",
  );
}

/** What a checkpoint asks for, without the words of the format. */
function valuesIn(outcome: Outcome): Json {
  const parts =
    outcome.kind === "change"
      ? [outcome.target.split(/[:/]/).at(-1), outcome.after]
      : [outcome.arg_predicate?.must_include, outcome.arg_predicate?.must_match];
  return JSON.parse(
    JSON.stringify(parts, (key, value) =>
      /^(?:made_by|contains_none|removes|digest|regex|any)$/.test(key) ? undefined : value,
    ),
  );
}

/** The user's own day, which near midnight is not that of UTC. */
function localDate(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

function traitsOf(
  trace: Trace,
  steps: readonly Exchange[],
  changesState: boolean,
  values: readonly string[],
): Pick<TaskSpec, "dynamism" | "complexity"> {
  const servers = new Set(steps.map(({ server }) => server)).size;
  const isLive = ({ server, tool = "" }: Exchange): boolean =>
    asObject(trace.definitions.get(server)?.get(tool)?.annotations).openWorldHint === true;
  const lastUse = new Map(steps.map(({ server, tool, seq }) => [`${server}.${tool}`, seq]));
  return {
    dynamism: changesState ? "stateful_write" : steps.some(isLive) ? "live_read" : "static",
    complexity: {
      trace_depth: steps.length,
      distinct_servers: servers,
      cross_server: servers > 1,
      runtime_branching: steps.some((call) => values.some((value) => trace.asked(call).raw.includes(value))),
      state_coupling: changesState,
      recovery_required: trace.calls.some(
        (call) => !succeeded(call) && call.seq < (lastUse.get(`${call.server}.${call.tool}`) ?? 0),
      ),
    },
  };
}
