/** What a gap excuses. It excuses only what it could have caused: see that section of docs/tasks.md. */

import { groupBy } from "../../base/group-by.ts";
import { type Json, leavesOf } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { isEvidence } from "../../mcp/wire/outcome.ts";
import { isAssumed, isGap } from "../../mcp/wire/served.ts";
import { WORKDIR } from "../../mcp/wire/workdir.ts";
import { FactText, parseFact } from "../task/facts/fact-text.ts";
import { asYesOrNo } from "../task/facts/yes-no.ts";
import type { Fact, Matcher } from "../task/predicates.ts";
import { ANSWER_ID } from "../task/problems.ts";
import { type Checkpoint, isRequired, type TaskSpec } from "../task/task-spec.ts";
import { patternsIn } from "../task/value-pattern.ts";
import { type Assessment, END } from "./assessment.ts";
import { targetKeyOf } from "./call-target.ts";
import { succeeded, type Trace } from "./trace.ts";

export class Excuses {
  readonly #trace: Trace;
  readonly #task: TaskSpec;
  readonly #assessments: ReadonlyMap<string, Assessment>;
  readonly #checkpoints: Map<string, Checkpoint>;
  readonly #earlier: Map<string, TaskSpec["ordering"]>;
  /** The gaps that could have kept something from the agent. An acknowledged write, and its echo, keep nothing. */
  readonly #gaps: Exchange[];
  readonly #evidence: Set<string>;
  /** When the agent had all the evidence, if it ever did. */
  readonly #informedAt: number;
  /** When it had met every required checkpoint, if there is any and it ever did. */
  readonly #doneAt: number;
  #known: FactText | undefined;
  #bySeq: Map<number, Exchange> | undefined;
  #gapsByTarget: Map<string | undefined, Exchange[]> | undefined;

  constructor(trace: Trace, task: TaskSpec, assessments: ReadonlyMap<string, Assessment>, gaps: readonly Exchange[]) {
    this.#trace = trace;
    this.#task = task;
    this.#assessments = assessments;
    this.#checkpoints = new Map(task.checkpoints.map((checkpoint) => [checkpoint.checkpoint_id, checkpoint]));
    this.#earlier = groupBy(task.ordering, ({ after_id }) => after_id);
    this.#gaps = gaps.filter((call) => {
      const acknowledged =
        succeeded(call) && (isAssumed(call.served) || call.note.wrote || trace.effectOfCall(call) === "write");
      return !isEvidence(call) && !acknowledged && !call.note.remark;
    });
    const evidence = task.checkpoints.filter((checkpoint) => {
      if (checkpoint.kind === "value_produced") return checkpoint.scope === "any_tool_result";
      return (
        checkpoint.kind === "tool_effect" &&
        checkpoint.equivalence_set.every((tool) => trace.effectOf(tool.server_id, tool.tool_name) === "read") &&
        checkpoint.count === undefined
      );
    });
    this.#evidence = new Set(evidence.map(({ checkpoint_id }) => checkpoint_id));
    this.#informedAt = this.#metAt([...this.#evidence]);
    const required = task.checkpoints.filter(isRequired).map(({ checkpoint_id }) => checkpoint_id);
    this.#doneAt = required.length > 0 ? this.#metAt(required) : END;
  }

  /** The gap that may be why a checkpoint, or the answer, is unmet. */
  forCheckpoint(id: string): Exchange | undefined {
    const { attempt, result } = this.#assessments.get(id) as Assessment;
    const checkpoint = this.#checkpoints.get(id);
    const missed = this.#missed([id, ...(attempt ? [] : this.#prerequisitesOf(id))]);
    if (missed) return missed;
    // A probe sees the state without whatever write replay could not make.
    if (checkpoint?.kind === "state_condition")
      return this.#trace.calls.find((call) => isGap(call.served) && !isEvidence(call));
    const seq = attempt?.seq ?? END;
    const gap = this.#gapBefore(seq);
    if (!gap) return undefined;
    if (result.answer && this.#gaveNoAnswer(result.answer.closing_line)) {
      const write = this.#missed([...this.#assessments.keys()].filter((other) => !this.#evidence.has(other)));
      if (write) return write;
    }
    const own = this.#prerequisitesOf(id).filter((other) => this.#evidence.has(other));
    if (this.#evidence.size > 0)
      return (own.length > 0 && !this.#evidence.has(id) ? this.#metAt(own) : this.#informedAt) < seq ? undefined : gap;
    // With no evidence in the task, the agent had it if it saw each value that is asked for, and did not stop at a gap.
    const read = this.#gaps.find((call) => call.seq < seq && this.#trace.effectOfCall(call) !== "write");
    if (!read) return undefined;
    const stopped = !attempt && id !== ANSWER_ID && this.#gaps.at(-1) === this.#trace.calls.at(-1);
    return stopped || !this.#saw(checkpoint ? valuesIn(checkpoint) : (this.#task.answer ?? [])) ? read : undefined;
  }

  /** The gap that may be why the agent made an extra write or change at this moment. */
  forExtra(seq: number): Exchange | undefined {
    if (this.#evidence.size === 0 || this.#informedAt < seq) return undefined;
    if (this.#doneAt >= seq) return this.#gapBefore(seq);
    // An agent that had done the whole job lacked nothing for it, unless a look at this very target failed.
    const write = this.#callAt(seq);
    const target = write && targetKeyOf(write);
    this.#gapsByTarget ??= groupBy(this.#gaps, targetKeyOf);
    const gap = target === undefined ? undefined : this.#gapsByTarget.get(target)?.[0];
    return gap && gap.seq < seq ? gap : undefined;
  }

  /** The gap that may be why a step came before the one that it had to follow. */
  forOrder(after: string): Exchange | undefined {
    return this.#gapBefore(this.#assessments.get(after)?.next(0) ?? END);
  }

  #gapBefore(seq: number): Exchange | undefined {
    const [first] = this.#gaps;
    return first && first.seq < seq ? first : undefined;
  }

  #metAt(ids: readonly string[]): number {
    return ids.reduce((last, id) => Math.max(last, this.#assessments.get(id)?.next(0) ?? Number.POSITIVE_INFINITY), 0);
  }

  /** The right call for one of these checkpoints, if it missed. */
  #missed(ids: readonly string[]): Exchange | undefined {
    const attempt = ids.map((id) => this.#assessments.get(id)?.attempt).find((one) => one?.outcome === "missed");
    return attempt && this.#callAt(attempt.seq);
  }

  #callAt(seq: number): Exchange | undefined {
    this.#bySeq ??= new Map(this.#trace.calls.map((call) => [call.seq, call]));
    return this.#bySeq.get(seq);
  }

  /** What must come before a checkpoint, or make a value for it, however indirectly. */
  #prerequisitesOf(id: string): string[] {
    const found = new Set([id]);
    for (const next of found) {
      if (found.size > MOST_PREREQUISITES) break;
      const checkpoint = this.#checkpoints.get(next);
      for (const { before_id } of this.#earlier.get(next) ?? []) found.add(before_id);
      for (const { made_by } of checkpoint ? matchersIn(checkpoint) : []) if (made_by) found.add(made_by);
    }
    return [...found].slice(1);
  }

  /** Whether a closing line, if there is one, offers nothing of the kind that is asked for. */
  #gaveNoAnswer(line = ""): boolean {
    const kinds = new Set((this.#task.answer ?? []).flat().map((fact) => parseFact(fact).tokens[0]?.kind));
    return !new FactText(line).tokens.some(({ kind }) => kind !== "word" && kinds.has(kind));
  }

  #saw(facts: readonly Fact[]): boolean {
    const seen = this.#trace.calls.filter((call) => succeeded(call) && isEvidence(call));
    this.#known ??= new FactText([this.#task.prompt, ...seen.map((call) => this.#trace.said(call).raw)].join("\n"));
    return facts.every((fact) => asYesOrNo([fact].flat()[0] ?? "") === undefined && this.#known?.holds(fact));
  }
}

const MOST_PREREQUISITES = 100;

function matchersIn(checkpoint: Checkpoint): Matcher[] {
  if (checkpoint.kind === "tool_effect") {
    const { must_include, must_match = {} } =
      checkpoint.equivalence_set[0]?.arg_predicate ?? checkpoint.arg_predicate ?? {};
    return [{ equals: must_include }, ...Object.values(must_match)];
  }
  if (checkpoint.kind === "value_produced") return [{ contains_all: checkpoint.predicate.contains_all }];
  if (checkpoint.kind !== "change") return [];
  return [...patternsIn(checkpoint.after)].flatMap((pattern): Matcher[] => {
    return pattern.form === "matcher"
      ? [pattern.matcher]
      : pattern.form === "value" && !Array.isArray(pattern.value)
        ? [{ equals: pattern.value }]
        : [];
  });
}

/** The values that a checkpoint asks the agent to write. Of a path, its last step. */
function valuesIn(checkpoint: Checkpoint): Fact[] {
  return matchersIn(checkpoint).flatMap(({ equals, contains = [], contains_all = [], facts = [] }) => {
    const leaves = Array.from(leavesOf(equals as Json), ([leaf]) => leaf).filter(
      (leaf) => leaf !== null && typeof leaf !== "boolean",
    );
    const texts = leaves.map(String).map((text) => (text.startsWith(WORKDIR) ? (text.split("/").at(-1) ?? "") : text));
    return [...texts, ...[contains].flat(), ...contains_all, ...facts];
  });
}
