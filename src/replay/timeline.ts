import type { Call } from "./call.ts";
import type { Recording } from "./recording.ts";

export interface RecordedWrite {
  id: number;
  answerId: number;
  call: Call;
  /** The latest answer of this write and all before it. */
  settledAt: number;
}

/** How many of these ascending values are below `limit`. */
export function countBelow(length: number, valueAt: (index: number) => number | undefined, limit: number): number {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((valueAt(middle) ?? limit) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The history of a recorded take, read only as far as someone asks. */
export class Timeline {
  readonly #writes: RecordedWrite[] = [];
  /** One stream per tool that may write, each with its next recording. */
  readonly #lanes: { stream: Iterator<Recording>; next: Recording | undefined }[];
  #firstDoubt = Number.POSITIVE_INFINITY;

  constructor(lanes: Iterator<Recording>[]) {
    this.#lanes = lanes.map((stream) => ({ stream, next: stream.next().value }));
  }

  at(index: number): RecordedWrite | undefined {
    while (index >= this.#writes.length && this.#advance(Number.POSITIVE_INFINITY));
    return this.#writes[index];
  }

  /** How many writes arrived before a message, or undefined if more than `most` did. */
  countBefore(id: number, most: number): number | undefined {
    while (this.#writes.length <= most && this.#advance(id));
    const count = countBelow(this.#writes.length, (index) => this.#writes[index]?.id, id);
    return count > most ? undefined : count;
  }

  slice(from: number, to: number): RecordedWrite[] {
    return this.#writes.slice(from, to);
  }

  /** Whether a write that was never answered may have changed this answer. */
  inDoubt({ id, answerId }: Recording): boolean {
    while (this.#advance(answerId));
    return this.#firstDoubt < answerId && this.#firstDoubt !== id;
  }

  /** Whether a write was under way between this request and its answer. `count` writes arrived before it. */
  overlaps({ id, answerId }: Recording, count: number): boolean {
    return (this.#writes[count - 1]?.settledAt ?? 0) > id || (this.at(count)?.id ?? answerId) < answerId;
  }

  /** Takes in the next possible write, if it arrived before `limit`. */
  #advance(limit: number): boolean {
    let first = this.#lanes[0];
    for (const lane of this.#lanes) if (lane.next && !(first?.next && first.next.id < lane.next.id)) first = lane;
    const recording = first?.next;
    if (!first || !recording || recording.id >= limit) return false;
    first.next = first.stream.next().value;
    const { id, answerId, call } = recording;
    if (recording.wrote) {
      this.#writes.push({ id, answerId, call, settledAt: Math.max(answerId, this.#writes.at(-1)?.settledAt ?? 0) });
    } else if (recording.doubtful && call.effect !== "read") this.#firstDoubt = Math.min(this.#firstDoubt, id);
    return true;
  }
}
