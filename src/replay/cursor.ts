import { Binding } from "../mcp/tools/binding.ts";
import type { Call } from "./call.ts";
import type { RecordedWrite, Timeline } from "./timeline.ts";
import { conflict, dependent, touches } from "./touch.ts";
import { type MadeWrite, madeIn } from "./written.ts";

export type Quality = "exact" | "equivalent" | "approximate";

export function worse(a: Quality, b: Quality): Quality {
  return a === "approximate" || b === "exact" ? a : b;
}

interface Match {
  index: number;
  write: RecordedWrite;
  quality: Quality;
}

/** How many recorded writes one write may overtake. */
const MAX_OVERTAKEN = 1024;

/** Follows a live take's history along a recorded one, for as long as the two are the same. */
export class Cursor {
  readonly timeline: Timeline;
  /** From the values that the live take was given to those that the server made in the recorded one. */
  readonly binding = new Binding();
  quality: Quality = "exact";
  /** The two histories hold the same writes up to here. */
  common = 0;
  /** The first recorded write not yet made, and the later ones that have been. */
  #front = 0;
  readonly #ahead = new Set<number>();
  #followed = 0;
  #diverged = false;

  constructor(timeline: Timeline) {
    this.timeline = timeline;
  }

  /** How many recorded writes make up the live history, or undefined if no number of them does. */
  get position(): number | undefined {
    return this.#diverged || this.#ahead.size > 0 ? undefined : this.#front;
  }

  /** A request of the live take's, as the recorded take would have made it. */
  translate(call: Call): Call {
    return this.binding.isEmpty ? call : call.with(this.binding.forward(call.ask.params));
  }

  follow(history: readonly MadeWrite[]): this {
    for (; !this.#diverged && this.#followed < history.length; this.#followed++) {
      const made = history[this.#followed] as MadeWrite;
      const match = this.next(this.translate(made.call));
      this.#diverged = !match;
      if (!match) break;
      this.quality = worse(this.quality, match.quality);
      if (made.source !== match.write.id) {
        const alike = made.isFaithful && match.index === this.#front && this.#ahead.size === 0;
        this.binding.learn(madeIn(made, match.write, alike), match.write.body);
      }
      this.#ahead.add(match.index);
      while (this.#ahead.delete(this.#front)) this.#front++;
      if (this.#ahead.size === 0) this.common = this.#front;
    }
    return this;
  }

  /** The recorded write that this call would be, if it may come next. */
  next(call: Call): Match | undefined {
    if (this.#diverged) return undefined;
    const overtaken: RecordedWrite[] = [];
    /** Only a write that arrived before this message overlapped all that it cannot otherwise pass. */
    let deadline = Number.POSITIVE_INFINITY;
    for (let index = this.#front; overtaken.length < MAX_OVERTAKEN; index++) {
      if (this.#ahead.has(index)) continue;
      const write = this.timeline.at(index);
      if (!write || write.id > deadline) break;
      const sameKey = write.call.isSameAs(call);
      if (sameKey || write.call.normalKey === call.normalKey) {
        const qualities = overtaken.map((earlier): Quality => {
          if (earlier.answerId < write.id) return "equivalent";
          const ordered = conflict(earlier.call, call) || dependent(earlier.call, call);
          return ordered && !commute(earlier.call, call) ? "approximate" : "exact";
        });
        return { index, write, quality: qualities.reduce(worse, sameKey ? "exact" : "equivalent") };
      }
      overtaken.push(write);
      if (!commute(write.call, call)) deadline = Math.min(deadline, write.answerId);
    }
    return undefined;
  }
}

/** A write that `commutes` may change places with another that does, and with any that has another target. */
function commute(a: Call, b: Call): boolean {
  if (a.rule.commutes && b.rule.commutes) return !conflict(a, b);
  return (a.rule.commutes === true || b.rule.commutes === true) && !touches(a, b, "") && !touches(b, a, "");
}
