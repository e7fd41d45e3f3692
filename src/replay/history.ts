import type { Json } from "../base/json/json.ts";
import { bodyOf, readMessage } from "../mcp/wire/message.ts";
import type { Outcome } from "../mcp/wire/outcome.ts";
import { isAssumed, isFaithful, isWithheld } from "../mcp/wire/served.ts";
import type { Call } from "./call.ts";
import { Cursor } from "./cursor.ts";
import { MAX_FAILURES } from "./timeline.ts";
import type { World } from "./world.ts";
import type { MadeWrite } from "./written.ts";

/** An answer as it was given. Whoever has the result parsed gives that, and others the message's bytes. */
export interface Observed extends Outcome {
  connection?: unknown;
  result?: Json;
  bytes?: Buffer;
}

/** Past this many reads between two writes, which ones they were is no longer kept. */
const MAX_READS = 1024;

/** What one live take has done to servers that share their state. */
export class History {
  world: World;
  /** Its successful writes, in order of arrival. */
  readonly writes: Call[] = [];
  /** The same, each with its answer. */
  readonly written: MadeWrite[] = [];
  /** Its first writes that a recording refused. */
  readonly failures: Call[] = [];
  /** Its other tool calls since the last write, each with the recording that answered it. */
  reads: { server: string; tool: string; source: number | undefined }[] | undefined = [];
  /** The last such call of each tool, by `SERVER.TOOL`, whatever was written since. */
  readonly lastReads = new Map<string, { source: number | undefined; connection: unknown }>();
  /** One of its writes was not served faithfully, so nothing after it can be. */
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
    return cursor.follow(this.written);
  }

  /** The writes from this place on, but of the calls of unknown tools only the `most` latest. */
  recentWrites(from: number, most: number): MadeWrite[] {
    const start = Math.max(from, this.writes.length - most);
    const older = this.#known.filter((index) => index >= from && index < start);
    return [...older.map((index) => this.written[index] as MadeWrite), ...this.written.slice(start)];
  }

  lastServed(call: Call): number {
    return this.#turns.size === 0 ? 0 : (this.#turns.get(call.normalKey) ?? 0);
  }

  /** Takes in an answer that was served, by this process or by another that shares the take. */
  observe(call: Call, observed: Observed): void {
    const { served, note = {} } = observed;
    const { server, tool } = call.ask;
    if (note.wrote) {
      if (call.effect === "write") this.#known.push(this.writes.length);
      this.writes.push(call);
      this.written.push(this.#madeWrite(call, observed));
      this.tainted ||= !isFaithful(served);
      this.listsChanged ||=
        note.source === undefined ? !isAssumed(served) : this.world.recording(note.source)?.changedLists === true;
      this.#turns.clear();
      this.reads = [];
      return;
    }
    if (note.queued && note.source !== undefined) {
      this.#turns.set(call.normalKey, note.source);
      const isFailure = call.effect !== "read" && this.world.recording(note.source)?.failed;
      if (isFailure && this.failures.length < MAX_FAILURES) this.failures.push(call);
    }
    if (!tool || isWithheld(served)) return;
    this.lastReads.set(`${server}.${tool}`, { source: note.source, connection: observed.connection });
    if (this.reads?.push({ server, tool, source: note.source }) === MAX_READS) this.reads = undefined;
  }

  /** An answer that the cassette holds is read from there again, so that a long take keeps none. */
  #madeWrite(call: Call, { served, note, connection, result, bytes }: Observed): MadeWrite {
    const source = result === undefined && (served === "exact" || !bytes) ? note?.source : undefined;
    const message = source === undefined && result === undefined && bytes ? readMessage(bytes) : undefined;
    const load = (): Json | undefined =>
      source === undefined ? (result ?? (message && bodyOf(message))) : this.world.recording(source)?.body;
    return {
      call,
      connection,
      source,
      isFaithful: isFaithful(served),
      get body() {
        return load();
      },
    };
  }

  /** Carries on in a cassette that has grown. */
  moveTo(world: World): void {
    this.world = world;
    this.#cursors.clear();
  }
}
