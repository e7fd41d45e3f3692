/** A cassette as a flat sequence, free of SQLite. Packs, the text form and `redact` all go out and back this way. */

import { asObject, tryParseJson } from "../base/json/json.ts";
import { EXIT, RepriseError } from "../base/reprise-error.ts";
import { CassetteReader } from "./cassette-reader.ts";
import { CassetteWriter } from "./cassette-writer.ts";
import type { Connection, Row, Take } from "./records.ts";

/** Takes come first, then connections, then messages, each by rising id. Ids are kept, since logs refer to them. */
export type Item = { take: Take & { shared: boolean } } | { connection: Omit<Connection, "owner"> } | { message: Row };

/** The contents as of one moment. It holds no lock meanwhile, so a recorder carries on or starts unhindered. */
export function* contentsOf(cassette: CassetteReader): Generator<Item> {
  const { store, path } = cassette;
  store.run("BEGIN");
  const takes = store.takes("ORDER BY id");
  const shared = new Set(store.all<[number]>("SELECT id FROM take WHERE shared").flat());
  const connections = store.connections("ORDER BY id");
  const last = cassette.lastMessageId();
  store.run("COMMIT");

  for (const take of takes) yield { take: { ...take, shared: shared.has(take.id) } };
  for (const { owner: _, ...connection } of connections) yield { connection };
  for (const message of cassette.rowsBetween(0, last)) yield { message };
  // Messages never change, and go only with their take.
  if (cassette.countTakes({ upToId: takes.at(-1)?.id ?? 0 }) !== takes.length) {
    throw new RepriseError("cassette-changed", `A take was dropped while ${path} was read. Try again.`, EXIT.setup);
  }
}

/** Like `contentsOf`, with the file open for as long as the loop lasts. */
export function* readContents(path: string): Generator<Item> {
  const cassette = CassetteReader.open(path);
  try {
    yield* contentsOf(cassette);
  } finally {
    cassette.close();
  }
}

/** Builds a new cassette from contents, in one commit. */
export class Restorer {
  readonly cassette: CassetteWriter;
  readonly #refuse: (problem: string) => Error;
  readonly #takes = new Set([0]);
  readonly #connections = new Set([0]);
  readonly #last = { take: 0, connection: 0, message: 0 };

  /** `refuse` makes the error for an item that cannot be where it is. */
  constructor(path: string, refuse: (problem: string) => Error) {
    this.cassette = CassetteWriter.open(path);
    this.#refuse = refuse;
    // No one else has the file, and a WAL would hold a second copy of everything until the commit.
    this.cassette.store.all("PRAGMA journal_mode = MEMORY");
    this.cassette.store.run("BEGIN");
  }

  add(item: Item): void {
    if ("take" in item) this.#addTake(item.take);
    else if ("connection" in item) this.#addConnection(item.connection);
    else this.#addMessage(item.message);
  }

  commit(): void {
    this.cassette.postings.save();
    this.cassette.store.run("COMMIT");
  }

  /** Without a commit, the file is of no use. */
  close(): void {
    this.cassette.close();
  }

  #addTake(take: Take & { shared: boolean }): void {
    this.#follow("take", take.id);
    if (!take.name || this.cassette.findTake(take.name)) throw this.#refuse(`take ${take.id} has no name of its own`);
    const made = this.cassette.startTake(take);
    this.cassette.updateTake(made, { answer: take.answer, endedAt: take.endedAt });
    if (made.id !== take.id) this.cassette.store.run("UPDATE take SET id = ? WHERE id = ?", take.id, made.id);
    this.#takes.add(take.id);
  }

  #addConnection(connection: Omit<Connection, "owner">): void {
    const { id, take, closed } = connection;
    this.#follow("connection", id);
    if (!this.#takes.has(take)) throw this.#refuse(`connection ${id} is of take ${take}, which is not above it`);
    const sql = "UPDATE connection SET id = ?, closed = ?, owner = NULL WHERE id = ?";
    this.cassette.store.run(sql, id, Number(closed), this.cassette.openConnection(connection).id);
    this.#connections.add(id);
  }

  #addMessage(message: Row): void {
    const { id, take, connection } = message;
    this.#follow("message", id);
    if (!this.#takes.has(take) || !this.#connections.has(connection)) {
      throw this.#refuse(`message ${id} is of a take or connection that is not above it`);
    }
    if (message.kind === "event" && typeof asObject(tryParseJson(message.bytes.toString())).type !== "string") {
      throw this.#refuse(`message ${id} is an event with no type`);
    }
    const made = this.cassette.append(message);
    if (made !== id) this.cassette.store.run("UPDATE message SET id = ? WHERE id = ?", id, made);
  }

  #follow(kind: "take" | "connection" | "message", id: number): void {
    if (id <= this.#last[kind]) throw this.#refuse(`${kind} ${id} comes after ${this.#last[kind]}, but ids must rise`);
    this.#last[kind] = id;
  }
}
