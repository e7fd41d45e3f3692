/** The `change` checkpoints of a task, against the changes that a log holds. */

import { groupBy } from "../../base/group-by.ts";
import { asObject, type Json, leavesOf } from "../../base/json/json.ts";
import { type Change, changesIn } from "../../cassette/changes.ts";
import type { Exchange } from "../../cassette/records.ts";
import { assign } from "../task/assignment.ts";
import { describeCount } from "../task/describe-task.ts";
import { listed } from "../task/quoting.ts";
import { type ChangeCheckpoint, isRequired, rangeOf } from "../task/task-spec.ts";
import type { Difference } from "../task/value-match.ts";
import { patternOf } from "../task/value-pattern.ts";
import { type Assessment, END } from "./assessment.ts";
import { type ChangeContext, compare, stampTest } from "./change-match.ts";
import { ChangePool, type View } from "./change-pool.ts";
import type { MadeValues } from "./made-by.ts";
import { type Trace, wasRefused } from "./trace.ts";
import { type Clue, cluesOfMatcher, cluesOfValue, INDEX_ABOVE, ValueIndex } from "./value-index.ts";
import { MOST_LISTED } from "./verdict.ts";

const NOT_LOGGED =
  'The log holds no changes. Name the servers that make them in sandbox.local, and use "reprise run" or "serve".';
const NEAR = 20;

export class Changes {
  /** The servers that are judged by these changes, and not by their writes. */
  readonly servers: readonly string[];
  /** Why the changes are not known, if they are not. */
  readonly unknown: string | undefined;
  /** The last call that could have changed something. */
  readonly lastWrite: Exchange | undefined;
  readonly pool: ChangePool;
  /** The changes that a checkpoint asks for, allows or has already been failed by. */
  readonly accounted = new Set<Change>();
  readonly #made: MadeValues;
  readonly #context: ChangeContext;
  readonly #byTarget: Map<string, ChangeCheckpoint[]>;
  readonly #indexes = new Map<string, ValueIndex<View>>();

  constructor(trace: Trace, checkpoints: readonly ChangeCheckpoint[], made: MadeValues) {
    const event = changesIn(trace.log.events);
    this.servers = event?.servers ?? [];
    this.lastWrite = trace.calls.findLast((call) => {
      const mayBeLocal = this.servers.length === 0 || this.servers.includes(call.server);
      return mayBeLocal && !wasRefused(call) && trace.effectOfCall(call) !== "read";
    });
    // An agent that only read has changed nothing, whether or not anyone looked.
    this.unknown = event?.changes || !this.lastWrite ? undefined : (event?.unknown ?? NOT_LOGGED);
    this.pool = new ChangePool(event?.changes ?? []);
    this.#made = made;
    this.#context = { made: made.test, isStamp: stampTest(trace), resultTexts: () => trace.resultTexts() };
    this.#byTarget = groupBy(checkpoints, ({ target }) => target);
  }

  /** The keys and other values that the store filled in for the changes that meet a checkpoint. */
  madeFor(checkpoint: ChangeCheckpoint): string[] {
    return this.#matches(checkpoint).flatMap(({ target, after, made = [] }) => {
      const fields = made.filter((field) => field !== "parents").map((field) => asObject(after)[field] ?? []);
      const key = /^(?:row|record):.*\/([^/~][^/]*)$/s.exec(target)?.[1] ?? [];
      return Array.from(leavesOf([fields, key]), ([leaf]) => String(leaf));
    });
  }

  assess(): Map<string, Assessment> {
    const assessments = new Map<string, Assessment>();
    const shared = [...this.#byTarget]
      .flatMap(([target, all]) => (target.includes("*") ? [all] : all.map((one) => [one])))
      .flatMap((group) => {
        const claimants = group.map((checkpoint) => {
          const candidates = this.#matches(checkpoint);
          const { min, max } = rangeOf(checkpoint.count);
          const oneNewRow =
            checkpoint.count === undefined &&
            /^(?:row|record):/.test(checkpoint.target) &&
            candidates.every(({ op }) => op === "added");
          return { candidates, min: isRequired(checkpoint) ? min : 0, max: oneNewRow ? 1 : max };
        });
        const shares = assign(claimants);
        const taken = new Set(shares.flat());
        return group.map((checkpoint, index) => {
          const counted = checkpoint.count !== undefined && isRequired(checkpoint);
          const beyond = counted ? (claimants[index]?.candidates ?? []).filter((view) => !taken.has(view)) : [];
          const views = [...(shares[index] ?? []), ...beyond];
          for (const { parts } of views) for (const part of parts) this.accounted.add(part);
          return { checkpoint, views };
        });
      });
    for (const { checkpoint, views } of shared)
      assessments.set(checkpoint.checkpoint_id, this.#assessment(checkpoint, views));
    return assessments;
  }

  #assessment(checkpoint: ChangeCheckpoint, views: readonly View[]): Assessment {
    const { checkpoint_id: id, target, count } = checkpoint;
    const { min, max } = rangeOf(count);
    const outcome = (passed: boolean | null, reason: string, shown: readonly View[], wrong = false): Assessment => ({
      result: {
        id,
        passed,
        reason,
        seq: null,
        changes_state: true,
        targets: shown.slice(0, MOST_LISTED).map((view) => view.target),
        count: views.length,
      },
      next: () => (passed ? END : undefined),
      attempt: wrong ? { outcome: "wrong", seq: this.lastWrite?.seq ?? END } : undefined,
    });
    if (this.unknown) return outcome(null, this.unknown, []);
    const names = listed(views.map((view) => view.target));
    if (views.length >= min && views.length <= max)
      return outcome(true, views.length > 0 ? `Met by ${names}.` : "No such change was made.", views);
    const tally = `${views.length === 1 ? "1 change meets" : `${views.length} changes meet`} it (${names}), and the task asks for ${describeCount(count)}.`;
    if (views.length > max) return outcome(false, tally, views, true);
    const nearest = this.#nearest(checkpoint);
    if (!nearest)
      return outcome(
        false,
        views.length > 0 ? tally : `There was no ${this.pool.at(target).length > 0 ? "such " : ""}change to ${target}.`,
        views,
      );
    const { view, found } = nearest;
    const unsure = found.every((difference) => difference.unsure);
    if (isRequired(checkpoint)) for (const part of view.parts) this.accounted.add(part);
    const reason = `${views.length > 0 ? `${tally} ` : ""}In ${view.target}, ${found
      .slice(0, 3)
      .map(({ text }) => text)
      .join("; ")}.`;
    return outcome(unsure ? null : false, reason, [view], true);
  }

  #nearest(checkpoint: ChangeCheckpoint): { view: View; found: Difference[] } | undefined {
    const views = this.#indexFor(checkpoint)?.near(this.#cluesOf(checkpoint), NEAR) ?? this.pool.at(checkpoint.target);
    const compared = views.flatMap((view) => {
      const found =
        view.parts.some((part) => this.accounted.has(part)) && checkpoint.target.includes("*")
          ? []
          : this.#compare(checkpoint, view);
      return found === "elsewhere" || found.length === 0 ? [] : [{ view, found }];
    });
    return compared.sort((a, b) => a.found.length - b.found.length)[0];
  }

  #matches(checkpoint: ChangeCheckpoint): View[] {
    const views = this.#indexFor(checkpoint)?.candidates(this.#cluesOf(checkpoint)) ?? this.pool.at(checkpoint.target);
    const wantsFolder =
      asObject(checkpoint.after ?? checkpoint.before).folder !== undefined || !checkpoint.target.includes("*");
    return views.filter((view) => (wantsFolder || !isFolder(view)) && this.#compare(checkpoint, view).length === 0);
  }

  #compare(checkpoint: ChangeCheckpoint, view: View): ReturnType<typeof compare> {
    const siblings = checkpoint.target.includes("*") ? [] : (this.#byTarget.get(checkpoint.target) ?? []);
    return compare(checkpoint, view, siblings, this.#context);
  }

  #indexFor({ target }: ChangeCheckpoint): ValueIndex<View> | undefined {
    const views = this.pool.at(target);
    if (Math.min(this.#byTarget.get(target)?.length ?? 0, views.length) <= INDEX_ABOVE) return undefined;
    const index =
      this.#indexes.get(target) ?? new ValueIndex(views, ({ before = null, after = null }) => [before, after]);
    this.#indexes.set(target, index);
    return index;
  }

  #cluesOf({ where, after }: ChangeCheckpoint): Clue[] {
    const cluesOf = (written: Json | undefined): Clue[] => {
      const pattern = written === undefined || Array.isArray(written) ? undefined : patternOf(written);
      if (pattern?.form === "fields") return [...pattern.fields.values()].flatMap(cluesOf);
      if (pattern?.form === "matcher")
        return cluesOfMatcher({ ...pattern.matcher, in_any_order: undefined }, this.#made.of);
      return pattern?.form === "value" ? cluesOfValue(written) : [];
    };
    return [...cluesOf(where), ...cluesOf(after)];
  }
}

export function isFolder({ target, before, after }: Change): boolean {
  return target.startsWith("file:") && asObject(after ?? before).folder === true;
}
