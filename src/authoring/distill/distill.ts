/** From successful takes and their prompt to a TaskSpec, with no model. docs/tasks.md says what is kept and why. */

import { asObject } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import type { Exchange, TakeLog } from "../../cassette/records.ts";
import { NO_RULES, type Rules } from "../../mcp/tools/rules.ts";
import { check } from "../../scoring/check/check.ts";
import { succeeded, Trace } from "../../scoring/check/trace.ts";
import { type Checkpoint, defineTask, type TaskSpec } from "../../scoring/task/task-spec.ts";
import { searchFor, Wording } from "../../scoring/task/wording.ts";
import { answerCheckpoint, answerFacts } from "./answer.ts";
import { effectCheckpoint, overwrittenPlace, readingCheckpoint } from "./checkpoints.ts";
import { type Effect, effectsOf, sharedWith, withRoutesFrom } from "./effects.ts";
import { minefieldsOf } from "./minefields.ts";
import { type Reading, readingsOf } from "./readings.ts";
import { Sources } from "./sources.ts";
import { slugOf } from "./words.ts";

export interface DistillOptions {
  /** Takes that did the task well. The first is the reference. */
  logs: readonly TakeLog[];
  prompt: string;
  /** The default is made from the prompt. */
  taskId?: string;
  rules?: Rules;
  /** Any other takes. They are searched only for tools that do the same as a required one. */
  evidence?: Iterable<TakeLog>;
}

/** How many other takes are held to find reads with the same answer. */
const MAX_WITNESSES = 32;

/** Every take in `logs` passes the task that this returns. */
export function distill({ logs, prompt, taskId, rules = NO_RULES, evidence = [] }: DistillOptions): TaskSpec {
  const sourcesOf = (log: TakeLog): Sources => new Sources(new Trace(log, rules), prompt);
  const takes = logs.map(sourcesOf);
  const [reference, ...others] = takes;
  const idle = takes.find(({ calls }) => calls.length === 0);
  if (!reference || idle) {
    const message = `Take "${idle?.trace.log.take.name}" has no call that succeeded, so there is nothing to distill. Give another --take.`;
    throw new RepriseError("nothing-to-distill", message);
  }
  // A tool of unknown effect that gave the answer, such as one that runs code, was there to find it.
  const tellers = new Set(answerFacts(reference, true).map(({ teller }) => teller));
  const finds = (call: Exchange): boolean =>
    tellers.has(call) && reference.trace.effectOf(call.server, call.tool, call.arguments) === "unknown";
  let effects = effectsOf(reference).filter(([{ call }]) => !finds(call));
  for (const other of others)
    effects = effects.map((effect) => sharedWith(effect, other)).filter((effect) => effect !== undefined);
  const witnesses: Sources[] = [];
  for (const log of evidence) {
    const witness = sourcesOf(log);
    effects = effects.map((effect) => withRoutesFrom(effect, witness));
    if (witnesses.length < MAX_WITNESSES && log.take.world === reference.trace.log.take.world) witnesses.push(witness);
  }
  const answers = logs.flatMap(({ take }) => (take.answer === undefined ? [] : new Wording(take.answer)));
  const facts = answerFacts(reference, effects.length > 0).filter(({ text }) => answers.every(searchFor(text)));
  const readings = readingsOf(reference, effects, facts);

  const made = new Map<Effect | Reading, Checkpoint | undefined>();
  // What a write answered needs no checkpoint of its own: that write is required.
  const writeOf = ({ call }: Reading): Effect | undefined => effects.find(([route]) => route.call === call);
  for (const reading of readings.filter((one) => !writeOf(one)))
    made.set(reading, readingCheckpoint(reading, takes, witnesses));
  for (const effect of effects)
    made.set(effect, { ...effectCheckpoint(effect), final_for: overwrittenPlace(effect, reference) });
  const callOf = (part: Effect | Reading): Exchange => (Array.isArray(part) ? part[0] : part).call;
  const parts = [...made.keys()].sort((a, b) => callOf(a).seq - callOf(b).seq);
  const checkpoints = parts.flatMap((part) => made.get(part) ?? []);
  const answer = answerCheckpoint(facts, reference, answers);
  if (answer) checkpoints.push(answer);
  const minefields = minefieldsOf(reference.trace, effects, readings);
  numberRepeats(checkpoints, "checkpoint_id");
  numberRepeats(minefields, "minefield_id");
  const ordering = readings.flatMap((reading) => {
    const before_id = made.get(writeOf(reading) ?? reading)?.checkpoint_id;
    return before_id
      ? Array.from(reading.feeds, (effect) => ({ before_id, after_id: made.get(effect)?.checkpoint_id ?? "" }))
      : [];
  });

  const { take } = reference.trace.log;
  const draft: TaskSpec = {
    task_id: taskId ?? take.taskId ?? (slugOf(prompt) || "task"),
    prompt,
    tags: [],
    reference_take: take.name,
    now: new Date(take.startedAt).toISOString().slice(0, 10),
    servers_used: [...new Set(takes.flatMap(({ calls }) => calls.map(({ server }) => server)))],
    checkpoints,
    minefields,
    ordering,
    claims: [],
    faults: [],
    ...describe(reference, [...new Set(parts.map(callOf))], effects, readings),
  };
  const task = logs.reduce((kept, log) => passedBy(kept, log, rules), draft);
  if (task.checkpoints.length > 0) return defineTask(task);
  const cause =
    logs.length > 1
      ? "The takes have no effect or value in common"
      : "The take changed nothing and read nothing that can be required";
  throw new RepriseError(
    "nothing-to-distill",
    `${cause}. Check --take and --prompt, and give the agent's final message with --answer.`,
  );
}

/** The task without the parts that a successful take does not meet. */
function passedBy(task: TaskSpec, log: TakeLog, rules: Rules): TaskSpec {
  const verdict = check(log, task, { rules });
  const checkpoints = task.checkpoints.filter(({ checkpoint_id }, index) => {
    return verdict.checkpoints[index]?.passed || (checkpoint_id === "answer" && log.take.answer === undefined);
  });
  const kept = {
    ...task,
    checkpoints,
    minefields: task.minefields.filter((_, index) => verdict.minefields[index]?.hit === false),
    ordering: task.ordering.filter((_, index) => verdict.ordering[index]?.held),
  };
  // A value may have counted only because it answered a call that is no longer required.
  return checkpoints.length === task.checkpoints.length ? kept : passedBy(kept, log, rules);
}

function describe(
  { trace }: Sources,
  calls: Exchange[],
  effects: Effect[],
  readings: Reading[],
): Pick<TaskSpec, "dynamism" | "complexity"> {
  const servers = new Set(calls.map(({ server }) => server)).size;
  const isLive = ({ server, tool = "" }: Exchange): boolean =>
    asObject(trace.definitions.get(server)?.get(tool)?.annotations).openWorldHint === true;
  const steers = ({ values }: Reading): boolean =>
    [...values].some((value) => calls.some((call) => searchFor(value)(trace.asked(call))));
  const retried = (failed: Exchange): boolean =>
    calls.some(({ seq, server, tool }) => seq > failed.seq && server === failed.server && tool === failed.tool);
  return {
    dynamism: effects.length > 0 ? "stateful_write" : calls.some(isLive) ? "live_read" : "static",
    complexity: {
      trace_depth: calls.length,
      distinct_servers: servers,
      cross_server: servers > 1,
      runtime_branching: readings.some(steers),
      state_coupling: effects.length > 0,
      recovery_required: trace.calls.some((call) => !succeeded(call) && retried(call)),
    },
  };
}

function numberRepeats<Key extends string>(parts: Record<Key, string>[], key: Key): void {
  const taken = new Set<string>();
  for (const part of parts) {
    const stem = part[key];
    for (let copy = 2; taken.has(part[key]); copy++) part[key] = `${stem}-${copy}`;
    taken.add(part[key]);
  }
}
