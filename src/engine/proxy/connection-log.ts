import { RepriseError } from "../../base/reprise-error.ts";
import type { CassetteWriter, NewConnection } from "../../cassette/cassette-writer.ts";
import type { Connection, Kind, Row, Take, TakeEvent } from "../../cassette/records.ts";
import type { Gate } from "../../mcp/secrets/gate.ts";
import type { Outcome } from "../../mcp/wire/outcome.ts";

export interface ConnectionLogOptions {
  cassette: CassetteWriter;
  server: string;
  /** Finds or starts the take. It is called at the first message that counts, inside a transaction. */
  take(): Take;
  gate?: Gate;
  role?: Connection["role"];
}

/** Where a request was stored. Whatever belongs to it goes to the same take, even after a cut. */
export type Stored = Pick<Row, "id" | "take" | "connection">;

const MAX_EARLY_NOISE = 100;

/** One connection's way into a cassette. A process that only probes with `server/discover` leaves no take. */
export class ConnectionLog {
  readonly gate: Gate;
  readonly cassette: CassetteWriter;
  readonly server: string;
  readonly #options: ConnectionLogOptions;
  #connection: Connection | undefined;
  #probe: Connection | undefined;
  #earlyNoise: Buffer[] = [];

  constructor(options: ConnectionLogOptions) {
    this.#options = options;
    this.cassette = options.cassette;
    this.server = options.server;
    this.gate = options.gate ?? options.cassette.gate.with({});
  }

  /** The connection in its take, once there is one. */
  get joined(): Connection | undefined {
    return this.#connection;
  }

  /** Joins the take, or follows it past a cut. */
  join(): Connection {
    if (this.#connection) {
      this.#connection = this.cassette.current(this.#connection);
      return this.#connection;
    }
    const connection = this.cassette.transaction(() => this.#open(this.#options.take().id));
    this.#connection = connection;
    for (const bytes of this.#earlyNoise.splice(0)) this.noise(bytes);
    return connection;
  }

  request(bytes: Buffer, method: string, at: number): Stored {
    const probing = method === "server/discover" && !this.#connection;
    if (probing) this.#probe ??= this.#open(0);

    const safe = this.gate.hideArguments(bytes);
    const note = safe === bytes ? undefined : ({ redacted: true } as const);
    for (let place = (probing && this.#probe) || this.#connection || this.join(); ; place = this.join()) {
      const { take, id: connection } = place;
      const row = { take, connection, kind: "request", exchange: 0, bytes: safe, at, note } as const;
      const id = this.cassette.appendUnlessCut(row, this.gate);
      if (id !== 0) return { id, take, connection };
      if (!this.cassette.connection(connection))
        throw new RepriseError(
          "take-missing",
          `The take of server "${this.server}" was dropped while it was being recorded.`,
        );
    }
  }

  part(kind: Kind, bytes: Buffer, request: Stored | undefined, { served, note }: Outcome = {}): void {
    if (!request && !this.#connection && kind !== "client") {
      if (this.#earlyNoise.length < MAX_EARLY_NOISE) this.#earlyNoise.push(bytes);
      return;
    }
    const joined = request ? undefined : this.join();
    const take = request?.take ?? joined?.take ?? 0;
    const connection = request?.connection ?? joined?.id ?? 0;
    this.cassette.append({ take, connection, kind, exchange: request?.id ?? 0, bytes, served, note }, this.gate);
  }

  noise(bytes: Buffer): void {
    this.part("noise", bytes, undefined);
  }

  event(event: TakeEvent): void {
    this.cassette.addEvent({ id: this.join().take }, { ...event, server: this.server }, this.gate);
  }

  close(): void {
    if (this.#probe) this.cassette.closeConnection(this.#probe);
    if (this.#connection) this.cassette.closeConnection(this.cassette.current(this.#connection));
  }

  #open(take: NewConnection["take"]): Connection {
    const { server, role } = this.#options;
    return this.cassette.openConnection({ take, server, role, sandboxed: this.gate.sandboxed });
  }
}
