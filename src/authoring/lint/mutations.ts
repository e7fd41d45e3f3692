/** Proof by experiment: the reference passes, and stops passing when it is spoilt. */

import { asObject } from "../../base/json/json.ts";
import { changesIn } from "../../cassette/changes.ts";
import type { Exchange, TakeLog } from "../../cassette/records.ts";
import type { Rules } from "../../mcp/tools/rules.ts";
import { isCall } from "../../mcp/wire/protocol.ts";
import { succeeded } from "../../scoring/check/trace.ts";
import { GIVE_ANSWER } from "../../scoring/check/value-produced.ts";
import { shortcomings } from "../../scoring/check/verdict-text.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { lintChanges, withChanges } from "./change-mutations.ts";
import { error, type Finding, warning } from "./finding.ts";
import { ELSEWHERE, otherValue, Trial } from "./trial.ts";
import { lintWrites } from "./write-mutations.ts";

export function* lintByMutation(task: TaskSpec, log: TakeLog, rules: Rules): Generator<Finding> {
  const trial = new Trial(task, log, rules);
  const { verdict } = trial;
  if (verdict.verdict !== "pass") {
    const reasons = shortcomings(verdict).map(([, name, reason]) => `${name}: ${reason}`);
    // Unlike check, lint has no --answer.
    const cure =
      'Give "reprise distill --suite" the message with --answer, or record with "reprise run --mode record".';
    const why = verdict.verdict === "error" ? verdict.reason : reasons.join(" ").replaceAll(GIVE_ANSWER, cure);
    yield error(
      "reference-fails",
      ["reference_take"],
      `The reference take "${log.take.name}" gets ${verdict.verdict}. ${why}`,
    );
    return;
  }
  yield* lintIdle(trial);
  yield* lintWrites(trial);
  yield* lintChanges(trial);
  // A probe may well notice what follows, and only a live run can tell.
  if (task.checkpoints.some(({ kind }) => kind === "state_condition")) return;
  yield* lintExtraWrite(trial);
  yield* lintAnswer(trial);
}

function* lintIdle(trial: Trial): Generator<Finding> {
  const exchanges = trial.log.exchanges.filter(({ method }) => !isCall(method));
  const { verdict } = trial.check({ exchanges, events: withChanges(trial.log, () => []) }, "");
  if (verdict === "pass")
    yield warning(
      "idle-passes",
      ["checkpoints"],
      "An agent that does nothing passes it. Require a change, an answer or a read.",
    );
  else if (verdict !== "fail")
    yield warning(
      "idle-unproven",
      ["checkpoints"],
      "Only a live run can show that its probes fail an agent that does nothing.",
    );
}

function* lintExtraWrite(trial: Trial): Generator<Finding> {
  const { log, trace, task } = trial;
  const local = changesIn(log.events)?.servers ?? [];
  const allowed = typeof task.nothing_else === "object" ? task.nothing_else.except : [];
  const cure = task.nothing_else
    ? "Narrow nothing_else.except, or the checkpoint that accepts it"
    : "Add nothing_else: true";
  const stray = { target: `file:${ELSEWHERE}`, op: "removed", before: ELSEWHERE } as const;
  if (local.length > 0 && trial.passes({ events: withChanges(log, (changes) => [...changes, stray]) })) {
    yield warning("extra-write", [], `The reference still passes if it also deletes a file. ${cure}.`);
    return;
  }
  const tools = [...trace.definitions].flatMap(([server, listed]) =>
    [...listed.keys()].map((tool) => ({ server, tool })),
  );
  const [extra] = [...tools, ...trace.calls.filter(succeeded)].filter(({ server, tool }) => {
    return (
      !local.includes(server) && !allowed.includes(`${server}.${tool}`) && trace.effectOf(server, tool) === "write"
    );
  });
  const last = log.exchanges.at(-1);
  if (!extra || !last) return;
  const names = Object.keys(asObject(trace.schemaOf(extra.server, extra.tool).properties));
  const call: Exchange = {
    ...last,
    server: extra.server,
    tool: extra.tool,
    method: "tools/call",
    seq: last.seq + 1,
    arguments: Object.fromEntries(names.map((name) => [name, ELSEWHERE])),
    result: { content: [] },
    error: undefined,
    served: "live",
    note: {},
  };
  if (trial.passes({ exchanges: [...log.exchanges, call] }))
    yield warning(
      "extra-write",
      [],
      `The reference still passes with one more write, to ${extra.server}.${extra.tool}. ${cure}.`,
    );
}

function* lintAnswer(trial: Trial): Generator<Finding> {
  const { task, trace, verdict } = trial;
  const { answer } = trial.log.take;
  const isChecked =
    task.answer || task.checkpoints.some((one) => "scope" in one && one.scope === "final_assistant_message");
  const writes = verdict.checkpoints.some(({ changes_state, required }) => changes_state && required !== false);
  if (answer === undefined || task.claims.length > 0 || (writes && !isChecked)) return;
  const path = task.answer ? ["answer"] : ["checkpoints"];
  if (trial.passes({}, `ANSWER: ${ELSEWHERE}`)) {
    yield warning(
      "any-answer",
      path,
      "The reference still passes with a wrong answer. Give its facts as answer, or to distill with --expect.",
    );
    return;
  }
  if (
    !task.answer &&
    trial.passes({}, `${answer}\nANSWER: ${String(otherValue(answer.slice(0, 200))).replaceAll("\n", " ")}`)
  ) {
    yield warning(
      "any-answer",
      path,
      "The reference still passes if it goes on to close with another answer. Give its facts as answer.",
    );
  }
  const results = trace.calls.filter(succeeded).map((call) => trace.said(call).raw);
  const paste = results.join("\n");
  // A result of a line or two is itself a fair answer.
  if (paste.split(/\s+/, 61).length > 60 && trial.passes({}, paste)) {
    const cure = task.answer ? "Ask for a fact that must be worked out" : "Give its facts as answer";
    yield warning(
      "paste-passes",
      path,
      `The reference still passes if its final message only pastes the results. ${cure}.`,
    );
  }
}
