import type { Outcome } from "../mcp/wire/outcome.ts";
import { isFaithful } from "../mcp/wire/served.ts";
import type { Call } from "./call.ts";
import { Cursor } from "./cursor.ts";
import type { World } from "./world.ts";

/** What one live take has done to servers that share their state. */
export class History {
  world: World;
  /** Its successful writes, in order of arrival. */
  readonly writes: Call[] = [];
  /** One of them was not served faithfully, so nothing after it can be. */
  tainted = false;
  /** The servers' lists may no longer be the ones that they started with. */
  listsChanged = false;
  /** Where in `writes` those are that are known to write. */
  readonly #known: number[] = [];
  readonly #cursors = new Map<number, Cursor>();
  /** For each request with several answers under this history, the recording that was served last. */
  readonly #turns = new Map<string, number>();

  constructor(world: World) {
    this.world = world;
  }

  cursor(take: number): Cursor {
    let cursor = this.#cursors.get(take);
    if (!cursor) {
      cursor = new Cursor(this.world.timeline(take));
      this.#cursors.set(take, cursor);
    }
    return cursor.follow(this.writes);
  }

  /** The writes from this place on, but of the calls of unknown tools only the `most` latest. */
  recentWrites(from: number, most: number): Call[] {
    const start = Math.max(from, this.writes.length - most);
    const older = this.#known.filter((index) => index >= from && index < start);
    return [...older.map((index) => this.writes[index] as Call), ...this.writes.slice(start)];
  }

  lastServed(call: Call): number {
    return this.#turns.size === 0 ? 0 : (this.#turns.get(call.normalKey) ?? 0);
  }

  /** Takes in an answer that was served, by this process or by another that shares the take. */
  observe(call: Call, { served, note }: Outcome): void {
    if (note?.wrote) {
      if (call.effect === "write") this.#known.push(this.writes.length);
      this.writes.push(call);
      this.tainted ||= !isFaithful(served);
      this.listsChanged ||= note.source === undefined || this.world.recording(note.source)?.changedLists === true;
      this.#turns.clear();
    } else if (note?.queued && note.source !== undefined) this.#turns.set(call.normalKey, note.source);
  }

  /** Carries on in a cassette that has grown. */
  moveTo(world: World): void {
    this.world = world;
    this.#cursors.clear();
  }
}
