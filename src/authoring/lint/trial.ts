/** A reference that passes, and the means to try it again when spoilt. */

import { isObject, type Json, type Leaf } from "../../base/json/json.ts";
import type { TakeLog } from "../../cassette/records.ts";
import type { Rules } from "../../mcp/tools/rules.ts";
import { check } from "../../scoring/check/check.ts";
import { isProbeEvent } from "../../scoring/check/probe-event.ts";
import { Trace } from "../../scoring/check/trace.ts";
import type { Verdict } from "../../scoring/check/verdict.ts";
import { asYesOrNo } from "../../scoring/task/facts/yes-no.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { withClosingYesOrNo } from "../distill/answer.ts";

export const ELSEWHERE = "somewhere-else";

export class Trial {
  readonly task: TaskSpec;
  readonly verdict: Verdict;
  /** Without its probes, which saw the state that the whole reference left and say nothing of a spoilt one. */
  readonly log: TakeLog;
  readonly trace: Trace;
  readonly #rules: Rules;

  constructor(task: TaskSpec, reference: TakeLog, rules: Rules) {
    const log = { ...reference, take: { ...reference.take, answer: answerFor(task, reference.take.answer) } };
    this.task = task;
    this.verdict = check(log, task, { rules });
    this.log = {
      ...log,
      exchanges: log.exchanges.filter(({ probe }) => !probe),
      events: log.events.filter((event) => !isProbeEvent(event)),
    };
    this.trace = new Trace(log, rules);
    this.#rules = rules;
  }

  check(spoilt: Partial<TakeLog>, answer?: string): Verdict {
    return check({ ...this.log, ...spoilt }, this.task, { rules: this.#rules, answer });
  }

  passes(spoilt: Partial<TakeLog>, answer?: string): boolean {
    return this.check(spoilt, answer).verdict === "pass";
  }
}

/** Prose cannot settle a bare yes or no, so a reference that was never asked for a closing line is given its own. */
export function answerFor({ answer }: TaskSpec, message: string | undefined): string | undefined {
  const isBare = answer?.every((fact) => asYesOrNo([fact].flat()[0] ?? "") !== undefined);
  return isBare && message !== undefined ? withClosingYesOrNo(message) : message;
}

export function mapLeaves(value: Json, change: (leaf: Leaf, name: string) => Json, name = ""): Json {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change, name));
  if (!isObject(value)) return change(value, name);
  return Object.fromEntries(Object.entries(value).map(([key, item = null]) => [key, mapLeaves(item, change, key)]));
}

/** Another value of the same type. A text keeps its words if it has digits to change. */
export function otherValue(leaf: Leaf): Leaf {
  if (typeof leaf === "boolean") return !leaf;
  if (typeof leaf !== "string") return leaf === null ? ELSEWHERE : Number(String(leaf)) + 1;
  return /\d/.test(leaf) ? leaf.replace(/\d/g, (digit) => String((Number(digit) % 9) + 1)) : ELSEWHERE;
}
