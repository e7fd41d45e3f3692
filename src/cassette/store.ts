import type { Statement } from "better-sqlite3";
import { storageError } from "../base/files/storage-error.ts";
import { asObject, parseJson } from "../base/json/json.ts";
import type { Note } from "../mcp/wire/outcome.ts";
import { BUSY_TIMEOUT_MS, type OpenDatabase } from "./database.ts";
import type { Origin } from "./origin.ts";
import { type Connection, KINDS, type Row, servedOf, type Take } from "./records.ts";

type Value = number | string | Buffer | null;
type MessageColumns = [number, number, number, number, number, number, number | null, string | null, Buffer];
type TakeColumns = [number, string, string, Origin, string | null, number, number | null, string | null, string];
type ConnectionColumns = [number, number, string, Connection["role"], number, string | null, number];

export const MESSAGE_COLUMNS = "id, message.take, connection, kind, exchange, at, served, note, bytes";

const HOLD_MS = 50;
const SHORT_WAIT_MS = 500;

/** The SQL of an open cassette: cached statements, typed rows, and errors that name their cause. */
export class Store {
  readonly path: string;
  readonly #open: OpenDatabase;
  readonly #statements = new Map<string, Statement<Value[]>>();
  readonly #rowQueries = new Map<string, string>();
  #holdsReads = false;
  #release: NodeJS.Timeout | undefined;

  constructor(path: string, open: OpenDatabase) {
    this.path = path;
    this.#open = open;
  }

  get inTransaction(): boolean {
    return this.#open.db.inTransaction;
  }

  /**
   * Lets a burst of queries share one lock on the file, which costs more than a lookup does. Another process that
   * starts to write waits a moment. This one must not write to the file at all.
   */
  holdReads(): void {
    this.#holdsReads = true;
  }

  /** Rows as arrays of columns. */
  all<Columns extends unknown[]>(sql: string, ...values: Value[]): Columns[] {
    try {
      if (this.#holdsReads && !this.#release) {
        this.run("BEGIN");
        this.#release = setTimeout(() => {
          this.#release = undefined;
          if (this.inTransaction) this.run("COMMIT");
        }, HOLD_MS).unref();
      }
      return this.#prepare(sql).all(...values) as Columns[];
    } catch (error) {
      throw storageError(this.path, error);
    }
  }

  /** The first column of the first row. */
  value<Type>(sql: string, ...values: Value[]): Type | undefined {
    return this.all<[Type | null]>(sql, ...values)[0]?.[0] ?? undefined;
  }

  /** The id of the last row inserted, or 0 if nothing changed. */
  run(sql: string, ...values: Value[]): number {
    try {
      const { changes, lastInsertRowid } = this.#prepare(sql).run(...values);
      return changes === 0 ? 0 : Number(lastInsertRowid);
    } catch (error) {
      throw storageError(this.path, error);
    }
  }

  /** Takes the write lock first: a transaction that reads and then writes fails as busy without waiting. */
  transaction<Result>(action: () => Result): Result {
    if (this.inTransaction) return action();
    this.run("BEGIN IMMEDIATE");
    try {
      const result = action();
      this.run("COMMIT");
      return result;
    } finally {
      if (this.inTransaction) this.run("ROLLBACK");
    }
  }

  /** For work that can be left to a later writer, and must not add its own wait to that of a commit. */
  impatiently(action: () => void): void {
    this.#open.db.pragma(`busy_timeout = ${SHORT_WAIT_MS}`);
    try {
      action();
    } finally {
      this.#open.db.pragma(`busy_timeout = ${BUSY_TIMEOUT_MS}`);
    }
  }

  /** `rest` continues a query over `message`. */
  rows(rest: string, ...values: Value[]): Row[] {
    let sql = this.#rowQueries.get(rest);
    if (!sql) {
      sql = `SELECT ${MESSAGE_COLUMNS} FROM ${rest}`;
      this.#rowQueries.set(rest, sql);
    }
    return this.all<MessageColumns>(sql, ...values).map(toRow);
  }

  takes(rest: string, ...values: Value[]): Take[] {
    const columns = "id, name, world, origin, task_id, started_at, ended_at, answer, meta";
    return this.all<TakeColumns>(`SELECT ${columns} FROM take ${rest}`, ...values).map(toTake);
  }

  connections(rest: string, ...values: Value[]): Connection[] {
    const columns = "id, take, server, role, sandboxed, owner, closed";
    return this.all<ConnectionColumns>(`SELECT ${columns} FROM connection ${rest}`, ...values).map(toConnection);
  }

  close(): void {
    if (this.#open.db.open) this.#open.close();
  }

  #prepare(sql: string): Statement<Value[]> {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#open.db.prepare<Value[]>(sql);
      if (statement.reader) statement.raw();
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}

function toRow([id, take, connection, kind, exchange, at, served, note, bytes]: MessageColumns): Row {
  return {
    id,
    take,
    connection,
    kind: KINDS[kind] ?? "noise",
    exchange,
    at,
    served: servedOf(served),
    note: note === null ? undefined : (parseJson(note) as Note),
    bytes,
  };
}

function toTake([id, name, world, origin, taskId, startedAt, endedAt, answer, meta]: TakeColumns): Take {
  return {
    id,
    name,
    world,
    origin,
    taskId: taskId ?? undefined,
    startedAt,
    endedAt: endedAt ?? undefined,
    answer: answer ?? undefined,
    meta: asObject(parseJson(meta)),
  };
}

function toConnection([id, take, server, role, sandboxed, owner, closed]: ConnectionColumns): Connection {
  return { id, take, server, role, sandboxed: sandboxed === 1, owner: owner ?? undefined, closed: closed === 1 };
}
