import { type JsonObject, stringifyJson } from "../base/json/json.ts";
import { isAlive, ownerOf } from "../base/process/owner.ts";
import { RepriseError } from "../base/reprise-error.ts";
import { Gate } from "../mcp/secrets/gate.ts";
import { SERVED } from "../mcp/wire/served.ts";
import { CassetteReader } from "./cassette-reader.ts";
import { openForWriting, openInMemory } from "./database.ts";
import type { Origin } from "./origin.ts";
import { type Connection, KINDS, type Row, type Take, type TakeEvent } from "./records.ts";
import { Store } from "./store.ts";
import { TAKE_TERM } from "./terms.ts";

export interface NewTake {
  origin: Origin;
  /** The default is `take-N`. */
  name?: string;
  /** The default is a world of its own. */
  world?: string;
  taskId?: string;
  meta?: JsonObject;
  startedAt?: number;
  /** Other processes may join it unasked, and it ends with its last connection. */
  shared?: boolean;
}

export type NewConnection = Pick<Connection, "take" | "server"> & Partial<Pick<Connection, "role" | "sandboxed">>;
export type NewRow = Omit<Row, "id" | "at"> & { at?: number };

/** The index may lag this many messages behind, or this long, before a writer brings it up to date. */
const INDEX_EVERY = 1024;
const INDEX_AFTER_MS = 1000;

const INSERT = "INSERT INTO message (take, kind, exchange, at, served, note, bytes, connection)";
const APPEND = `${INSERT} VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
const APPEND_UNLESS_CUT = `${INSERT} SELECT ?, ?, ?, ?, ?, ?, ?, id FROM connection WHERE id = ? AND successor IS NULL`;

export function nowMicros(): number {
  return Math.round((performance.timeOrigin + performance.now()) * 1000);
}

/** Adds to a cassette or log, alongside any number of other processes. Each method commits before it returns. */
export class CassetteWriter extends CassetteReader {
  /** What passes when a caller brings no gate of its own. */
  readonly gate: Gate;
  readonly #owner: string = ownerOf();
  /** Another process has been seen writing here too. */
  contended = false;
  /** The id of the last message that this writer added. */
  lastId = 0;
  #unindexed = 0;
  #indexTimer: NodeJS.Timeout | undefined;

  static override open(path: string, gate: Gate = new Gate()): CassetteWriter {
    return new CassetteWriter(new Store(path, openForWriting(path)), gate);
  }

  /** A log that leaves no file. */
  static inMemory(gate: Gate = new Gate()): CassetteWriter {
    return new CassetteWriter(new Store("the log", openInMemory()), gate);
  }

  constructor(store: Store, gate: Gate) {
    super(store);
    this.gate = gate;
  }

  /** Makes several writes one commit, during which no other process writes. */
  transaction<Result>(action: () => Result): Result {
    return this.store.transaction(action);
  }

  startTake({ origin, name, world, taskId, meta = {}, startedAt = Date.now(), shared }: NewTake): Take {
    return this.transaction(() => {
      const chosen = name ?? this.#freeName();
      this.#requireFree(chosen);
      this.store.run(
        "INSERT INTO take (name, world, origin, task_id, started_at, meta, shared) VALUES (?, ?, ?, ?, ?, ?, ?)",
        chosen,
        world ?? `own-${startedAt.toString(36)}-${Math.random().toString(36).slice(2, 8)}`,
        origin,
        taskId ?? null,
        startedAt,
        this.#json(meta),
        shared ? 1 : 0,
      );
      return this.take(chosen);
    });
  }

  /** The take that a process serving `server` belongs in: the named one, else a live one that lacks that server. */
  joinTake(server: string, wanted: NewTake): Take {
    const fits = (take: Take): boolean =>
      take.origin === wanted.origin &&
      (wanted.world ?? take.world) === take.world &&
      !this.liveConnections(take).some((connection) => connection.server === server);
    const take = wanted.name === undefined ? this.liveSharedTakes().find(fits) : this.findTake(wanted.name);
    if (!take) return this.startTake({ ...wanted, shared: true });
    if (wanted.world !== undefined && wanted.world !== take.world) {
      const message = `Take "${take.name}" of ${this.path} is in world "${take.world}", not "${wanted.world}". Give another --take.`;
      throw new RepriseError("take-conflict", message);
    }
    this.store.run("UPDATE take SET ended_at = NULL WHERE id = ?", take.id);
    return take;
  }

  /** Newest first. */
  liveSharedTakes(): Take[] {
    const open = this.store.takes("WHERE shared AND ended_at IS NULL ORDER BY id DESC");
    return open.filter((take) => this.liveConnections(take).length > 0);
  }

  liveConnections(take: Pick<Take, "id">): Connection[] {
    return this.store.connections("WHERE take = ? AND NOT closed", take.id).filter(({ owner }) => isAlive(owner));
  }

  /** `meta` is merged into what the take has. */
  updateTake(
    take: Take,
    changes: Partial<Pick<Take, "name" | "world" | "taskId" | "answer" | "meta" | "endedAt">>,
    gate: Gate = this.gate,
  ): Take {
    return this.transaction(() => {
      const current = this.takeById(take.id) ?? take;
      const next = { ...current, ...changes, meta: { ...current.meta, ...changes.meta } };
      if (next.name !== current.name) this.#requireFree(next.name);
      this.store.run(
        "UPDATE take SET name = ?, world = ?, task_id = ?, answer = ?, meta = ?, ended_at = ? WHERE id = ?",
        next.name,
        next.world,
        next.taskId ?? null,
        next.answer === undefined ? null : gate.passText(next.answer),
        this.#json(next.meta),
        next.endedAt ?? null,
        take.id,
      );
      return this.take(next.name);
    });
  }

  endTake(take: Take, ending: Partial<Pick<Take, "answer" | "meta" | "endedAt">> = {}, gate: Gate = this.gate): Take {
    return this.updateTake(take, { ...ending, endedAt: ending.endedAt ?? Date.now() }, gate);
  }

  /** Deletes takes and overwrites what they held. */
  dropTakes(takes: readonly Pick<Take, "id">[]): void {
    this.store.all("PRAGMA secure_delete = ON");
    this.transaction(() => {
      this.postings.save();
      for (const { id } of takes) {
        const messages = `SELECT message FROM posting WHERE term = ${TAKE_TERM} AND take = ?`;
        this.store.run(`DELETE FROM message WHERE id IN (${messages})`, id);
        this.store.run("DELETE FROM connection WHERE take = ?", id);
        this.store.run("DELETE FROM take WHERE id = ?", id);
      }
      this.postings.drop(takes.map(({ id }) => id));
    });
    this.store.all("PRAGMA secure_delete = FAST");
  }

  openConnection(
    { take, server, role = "agent", sandboxed = false }: NewConnection,
    owner: string = this.#owner,
  ): Connection {
    const sql = "INSERT INTO connection (take, server, role, sandboxed, owner, closed) VALUES (?, ?, ?, ?, ?, 0)";
    const id = this.store.run(sql, take, server, role, sandboxed ? 1 : 0, owner);
    return { id, take, server, role, sandboxed, owner, closed: false };
  }

  /** `successor` is the connection in which its process should carry on. */
  closeConnection({ id, take }: Connection, successor?: Connection): void {
    this.transaction(() => {
      const sql = "UPDATE connection SET closed = 1, owner = NULL, successor = ? WHERE id = ? AND NOT closed";
      this.store.run(sql, successor?.id ?? null, id);
      if (this.liveConnections({ id: take }).length > 0) return;
      this.store.run("UPDATE take SET ended_at = ? WHERE id = ? AND shared AND ended_at IS NULL", Date.now(), take);
    });
  }

  /** The connection itself, or the one that replaced it when its take was cut. */
  current(connection: Connection): Connection {
    const id = this.store.value<number>("SELECT successor FROM connection WHERE id = ?", connection.id);
    const successor = id === undefined ? undefined : this.connection(id);
    return successor ? this.current(successor) : connection;
  }

  /** The one way in for a message. Returns its id. */
  append(row: NewRow, gate: Gate = this.gate): number {
    return this.#insert(APPEND, row, gate);
  }

  /** Like `append`, but adds nothing and returns 0 if the connection's take was cut. It saves asking first. */
  appendUnlessCut(row: NewRow, gate: Gate): number {
    return this.#insert(APPEND_UNLESS_CUT, row, gate);
  }

  #insert(sql: string, row: NewRow, gate: Gate): number {
    const { bytes, redacted } = row.kind === "noise" ? passNoise(row.bytes, gate) : gate.pass(row.bytes);
    const note = redacted ? { ...row.note, redacted } : row.note;
    const id = this.store.run(
      sql,
      row.take,
      KINDS.indexOf(row.kind),
      row.exchange,
      row.at ?? nowMicros(),
      row.served ? SERVED.indexOf(row.served) : null,
      note ? this.#json(note) : null,
      bytes,
      row.connection,
    );
    if (id === 0) return 0;
    this.contended ||= this.lastId !== 0 && id !== this.lastId + 1;
    this.lastId = id;
    this.#scheduleIndex();
    return id;
  }

  addEvent(take: Pick<Take, "id">, event: TakeEvent, gate: Gate = this.gate): void {
    const bytes = Buffer.from(stringifyJson(event));
    this.append({ take: take.id, connection: 0, kind: "event", exchange: 0, bytes }, gate);
  }

  override close(): void {
    if (this.#unindexed > 0) this.#index();
    super.close();
  }

  #scheduleIndex(): void {
    const count = ++this.#unindexed;
    if (count !== 1 && count !== INDEX_EVERY) return;
    clearTimeout(this.#indexTimer);
    this.#indexTimer = setTimeout(() => this.#index(), count === 1 ? INDEX_AFTER_MS : 0).unref();
  }

  #index(): void {
    clearTimeout(this.#indexTimer);
    this.#unindexed = 0;
    try {
      this.store.impatiently(() => this.postings.save());
    } catch (error) {
      // Nothing is lost if the disk is full or locked: readers index what is left, and so does the next writer.
      if (!(error instanceof RepriseError)) throw error;
    }
  }

  #json(value: object): string {
    return this.gate.pass(Buffer.from(stringifyJson(value))).bytes.toString();
  }

  #freeName(): string {
    let number = (this.store.value<number>("SELECT max(id) FROM take") ?? 0) + 1;
    while (this.findTake(`take-${number}`)) number++;
    return `take-${number}`;
  }

  #requireFree(name: string): void {
    if (name === "") throw new RepriseError("take-name", "A take's name cannot be empty.");
    if (!this.findTake(name)) return;
    throw new RepriseError("take-exists", `${this.path} already has a take named "${name}". Choose another name.`);
  }
}

function passNoise(bytes: Buffer, gate: Gate): { bytes: Buffer; redacted: boolean } {
  const text = bytes.toString();
  const safe = gate.passText(text);
  return safe === text ? { bytes, redacted: false } : { bytes: Buffer.from(safe), redacted: true };
}

/** Opens a cassette for the length of one action. */
export function writeCassette<Result>(path: string, action: (cassette: CassetteWriter) => Result, gate?: Gate): Result {
  const cassette = CassetteWriter.open(path, gate);
  try {
    return action(cassette);
  } finally {
    cassette.close();
  }
}
