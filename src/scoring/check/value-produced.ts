import type { Exchange } from "../../cassette/records.ts";
import { isSimulated } from "../../mcp/wire/served.ts";
import type { ValueProduced } from "../task/task-spec.ts";
import { every, some, type Truth } from "../task/truth.ts";
import type { Search, Wording } from "../task/wording.ts";
import { type Assessment, END, firstAfter, nameOf } from "./assessment.ts";
import { type Requirement, requirementsOf } from "./requirements.ts";
import { SuppliedMatches } from "./supplied-matches.ts";
import { isDoubtful, succeeded, type Trace } from "./trace.ts";

export interface ValueContext {
  trace: Trace;
  answer: Wording | undefined;
  /** Whether a call meets one of the task's `tool_effect` checkpoints. */
  meetsEffect(call: Exchange): boolean;
}

interface Finding {
  passed: Truth;
  reason: string;
  nearest?: Exchange;
}

export const GIVE_ANSWER = "Give it with --answer.";
export const UNSURE_REGEX = "That regex is invalid or takes too many steps.";

export function assessValue(context: ValueContext, checkpoint: ValueProduced): Assessment {
  const { trace } = context;
  const requirements = requirementsOf(checkpoint.predicate, trace.fair);
  const assessment = (
    { passed, reason, nearest }: Finding,
    seq: number | null,
    next: Assessment["next"],
  ): Assessment => ({
    result: {
      id: checkpoint.checkpoint_id,
      passed,
      reason,
      seq,
      changes_state: false,
      ...(nearest && { nearest: { seq: nearest.seq } }),
    },
    next,
  });
  if (requirements.length === 0) {
    const reason = "Its predicate is empty, so nothing can meet it. Mend the task.";
    return assessment({ passed: trace.fair ? null : false, reason }, null, () => undefined);
  }
  if (checkpoint.scope === "final_assistant_message") {
    const finding = inAnswer(context, requirements);
    return assessment(finding, null, () => (finding.passed && trace.fair ? END : undefined));
  }
  const evidence = requirements.map((requirement) => new Evidence(context, requirement));
  const completedAfter = (seq: number): Exchange | undefined => {
    let last: Exchange | undefined;
    for (const part of evidence) {
      const call = part.after(seq);
      if (!call) return undefined;
      if (call.seq > (last?.seq ?? 0)) last = call;
    }
    return last;
  };
  const call = completedAfter(0);
  if (call) {
    const reason = `Found in the result of ${nameOf(call)}.`;
    return assessment({ passed: true, reason }, call.seq, (seq) => (seq === 0 ? call : completedAfter(seq))?.seq);
  }
  const findings = evidence.filter((part) => !part.after(0)).map((part) => part.whyNone());
  const passed = every(findings, (finding) => finding.passed);
  const reason = findings.map((finding) => finding.reason).join(" ");
  return assessment(
    { passed, reason, nearest: findings.find(({ nearest }) => nearest)?.nearest },
    null,
    () => undefined,
  );
}

function inAnswer({ trace, answer }: ValueContext, requirements: Requirement[]): Finding {
  if (!trace.calls.some(succeeded))
    return { passed: false, reason: "No call succeeded, so the final message does not count." };
  if (!answer) return { passed: trace.fair ? null : false, reason: `The log holds no final message. ${GIVE_ANSWER}` };
  const { passed, lacking } = inText(answer, requirements);
  if (passed) return { passed, reason: "Found in the final message." };
  return { passed, reason: `The final message lacks ${lacking}.${passed === null ? ` ${UNSURE_REGEX}` : ""}` };
}

export function inText(wording: Wording, requirements: Requirement[]): { passed: Truth; lacking: string } {
  const truths = requirements.map(({ searches }) => some(searches, (search) => search(wording)));
  const lacking = requirements.filter((_, index) => !truths[index]).map(({ name }) => name);
  return { passed: every(truths, (truth) => truth), lacking: lacking.join(" and ") };
}

/** The results that prove one requirement. */
class Evidence {
  readonly #context: ValueContext;
  readonly #requirement: Requirement;
  /** For each search, how far the writes have been read, and the first that held its value. */
  readonly #written = new Map<Search, { upTo: number; by?: Exchange }>();
  readonly #suppliedMatches: SuppliedMatches | undefined;

  constructor(context: ValueContext, requirement: Requirement) {
    this.#context = context;
    this.#requirement = requirement;
    this.#suppliedMatches =
      requirement.regex === undefined ? undefined : new SuppliedMatches(context.trace, requirement.regex);
  }

  after(seq: number): Exchange | undefined {
    const { trace } = this.#context;
    return firstAfter(trace.calls, seq, (call) => {
      return succeeded(call) && !(trace.fair && isDoubtful(call)) && this.#shows(call) === true;
    });
  }

  whyNone(): Finding {
    const { trace } = this.#context;
    const { name, searches } = this.#requirement;
    let finding: Finding = { passed: false, reason: `No successful result holds ${name}.` };
    for (const call of trace.fair ? trace.calls : []) {
      if (!succeeded(call)) continue;
      const shows = this.#shows(call);
      if (shows === null) return { passed: null, reason: `Cannot tell if a result holds ${name}. ${UNSURE_REGEX}` };
      if (shows) {
        const source = isSimulated(call.served) ? "was simulated" : "was recorded in another state";
        return {
          passed: null,
          reason: `Only the answer to ${nameOf(call)} holds ${name}, and it ${source}.`,
          nearest: call,
        };
      }
      if (!finding.nearest && searches.some((search) => search(trace.said(call)))) {
        const reason = `The result of ${nameOf(call)} holds ${name}, but only after the agent had supplied that itself.`;
        finding = { passed: false, reason, nearest: call };
      }
    }
    return finding;
  }

  #shows(call: Exchange): Truth {
    const { trace, meetsEffect } = this.#context;
    return some(this.#requirement.searches, (search) => {
      const found = search(trace.said(call));
      if (!found || !trace.fair) return found;
      return !this.#supplied(search, call) || meetsEffect(call) || this.#suppliedMatches?.othersIn(call) === true;
    });
  }

  /** Whether the agent itself gave the value, in this call or an earlier write. A read stores nothing, so it does not count. */
  #supplied(search: Search, call: Exchange): boolean {
    const { trace } = this.#context;
    if (search(trace.asked(call))) return true;
    const written = this.#written.get(search) ?? { upTo: 0 };
    this.#written.set(search, written);
    if (!written.by && written.upTo < call.seq) {
      const stop = firstAfter(trace.calls, written.upTo, (other) => {
        if (other === call) return true;
        if (!succeeded(other) || trace.effectOf(other.server, other.tool, other.arguments) === "read") return false;
        return search(trace.asked(other)) === true;
      });
      if (stop !== call) written.by = stop;
      written.upTo = call.seq;
    }
    return written.by !== undefined && written.by.seq < call.seq;
  }
}
