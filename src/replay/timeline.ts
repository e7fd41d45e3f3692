import type { Json } from "../base/json/json.ts";
import type { Call } from "./call.ts";
import type { Recording } from "./recording.ts";
import type { Written } from "./written.ts";

/** How many of a take's failed writes are followed. */
export const MAX_FAILURES = 256;

export class RecordedWrite implements Written {
  readonly id: number;
  readonly answerId: number;
  readonly call: Call;
  readonly connection: number;
  /** The latest answer of this write and all before it. */
  readonly settledAt: number;
  readonly #load: (id: number) => Recording | undefined;

  constructor(
    { id, answerId, call, connection }: Recording,
    settledAt: number,
    load: (id: number) => Recording | undefined,
  ) {
    this.id = id;
    this.answerId = answerId;
    this.call = call;
    this.connection = connection;
    this.settledAt = settledAt;
    this.#load = load;
  }

  get body(): Json | undefined {
    return this.#load(this.id)?.body;
  }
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
  readonly #failures: { id: number; call: Call }[] = [];
  readonly #load: (id: number) => Recording | undefined;
  #firstDoubt = Number.POSITIVE_INFINITY;

  /** `load` reads a write's answer again when it is needed, so that none is kept. */
  constructor(lanes: Iterator<Recording>[], load: (id: number) => Recording | undefined) {
    this.#load = load;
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

  /** The first of the writes that the server refused before a message. */
  failuresBefore(id: number): Call[] {
    while (this.#advance(id));
    return this.#failures.filter((failure) => failure.id < id).map(({ call }) => call);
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
    if (call.effect === "read") return true;
    if (recording.wrote) {
      const settledAt = Math.max(answerId, this.#writes.at(-1)?.settledAt ?? 0);
      this.#writes.push(new RecordedWrite(recording, settledAt, this.#load));
    } else if (recording.doubtful) this.#firstDoubt = Math.min(this.#firstDoubt, id);
    else if (recording.answer && recording.failed && this.#failures.length < MAX_FAILURES)
      this.#failures.push({ id, call });
    return true;
  }
}
