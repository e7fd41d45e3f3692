import { hasCode, messageOf, RepriseError } from "../../base/reprise-error.ts";
import type { CassetteWriter } from "../../cassette/cassette-writer.ts";
import type { TakeLog } from "../../cassette/records.ts";
import type { Rules } from "../../mcp/tools/rules.ts";
import { isCall } from "../../mcp/wire/protocol.ts";
import { expandWorkdir } from "../../mcp/wire/workdir.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import type { LoadedStage } from "../../stage/loaded-stage.ts";
import type { SealableTake } from "../../stage/stage.ts";
import type { Attempt, AttemptEnding, RunTask } from "../run/run-format.ts";
import { scoreTake } from "../run/score.ts";
import type { Agent, AgentResult, Assignment } from "./agent.ts";
import { hungCall } from "./hung-call.ts";
import type { RunOptions } from "./run-options.ts";

/** What all the attempts of a run share. */
export interface RunContext extends Pick<RunOptions, "seed" | "timeoutS" | "maxCalls" | "signal"> {
  stage: LoadedStage;
  log: CassetteWriter;
  agent: Agent;
  rules: Rules;
  /** No later attempt could do better than fail in the same way. */
  giveUp(cause: string): void;
}

/** Opens a take, lets the agent work within its limits, and scores what was logged. */
export async function makeAttempt(
  context: RunContext,
  { spec, record }: { spec: TaskSpec; record: Pick<RunTask, "prompt" | "tools"> },
  attempt: number,
  name: string,
): Promise<Attempt> {
  const { stage, log, seed, timeoutS, maxCalls } = context;
  const started = performance.now();
  const stop = new AbortController();
  let limit: AgentResult | undefined;
  const reach = (ended: AttemptEnding, error: string): void => {
    limit ??= { ended, error };
    stop.abort();
  };
  const request = {
    name,
    task: spec,
    tools: record.tools,
    // Every agent meets the same faults at the same attempt.
    seed: `${seed} ${spec.task_id} ${attempt}`,
    limit:
      maxCalls === undefined
        ? undefined
        : { calls: maxCalls, reached: () => reach("call-limit", `It used up its ${maxCalls} tool calls.`) },
  };
  const take = await stage.openTake(request).catch((error: unknown) => {
    if (error instanceof RepriseError) return error;
    throw error;
  });
  let result: AgentResult;
  let logged: TakeLog | undefined;
  if (take instanceof RepriseError) result = { ended: "error", error: take.message };
  else {
    const interrupt = (): void => reach("error", "The run was stopped.");
    const timer = setTimeout(() => {
      const hung = hungCall(log, take, timeoutS);
      reach(hung ? "error" : "timeout", hung ?? `It did not end in ${timeoutS} s.`);
    }, timeoutS * 1000);
    context.signal.addEventListener("abort", interrupt);
    if (context.signal.aborted) interrupt();
    const prompt = take.workdir === undefined ? record.prompt : expandWorkdir(record.prompt, take.workdir);
    result = await work(context, { taskId: spec.task_id, attempt, prompt, take, signal: stop.signal });
    clearTimeout(timer);
    context.signal.removeEventListener("abort", interrupt);
    // An agent that was stopped has given no answer, which is its own doing and not a gap in the log.
    if (limit) result = { ...result, answer: result.answer ?? "", ...limit };
    if (result.ended === "timeout" && result.heldUp !== undefined)
      result = { ...result, ended: "error", error: `${result.heldUp} Retries used up part of its ${timeoutS} s.` };
    if (result.ended === "exit" && !madeCalls(log, take)) result.ended = "error";
    const failure = result.ended === "error" ? (result.error ?? "The agent failed.") : undefined;
    logged = await take.seal({ answer: result.answer, failure, meta: { ...result.meta, attempt } });
  }
  logged ??= failedTake(log, name, spec.task_id, result.error);
  const score = scoreTake(logged, spec, { rules: context.rules });
  const { ended = "finished", tokens, cost, turns } = result;
  const failed = score.verdict === "error";
  const error = failed && ended !== "error" ? score.reason : result.error;
  return {
    ...score,
    attempt,
    ended: failed ? "error" : ended,
    error: error && log.gate.passText(error),
    reruns: 0,
    tokens,
    cost,
    turns,
    duration_ms: Math.round(performance.now() - started),
  };
}

async function work({ agent, giveUp }: RunContext, assignment: Assignment): Promise<AgentResult> {
  try {
    return assignment.signal.aborted ? {} : await agent.attempt(assignment);
  } catch (error) {
    if (hasCode(error, "spending-cap", "model-unusable")) giveUp(messageOf(error));
    return { ended: "error", error: messageOf(error) };
  }
}

function madeCalls(log: CassetteWriter, { name }: SealableTake): boolean {
  for (const { method } of log.exchanges(log.take(name))) if (isCall(method)) return true;
  return false;
}

/** An attempt whose sandbox did not open still has a take, so that the log tells the whole run. */
function failedTake(log: CassetteWriter, name: string, taskId: string, cause: string | undefined): TakeLog {
  return log.transaction(() => {
    const take = log.startTake({ origin: "record", name, taskId });
    log.addEvent(take, { type: "failure", cause });
    return log.takeLog(log.endTake(take));
  });
}
