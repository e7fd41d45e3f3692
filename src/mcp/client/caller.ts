import { asObject, type Json, type JsonObject, stringifyJson } from "../../base/json/json.ts";
import { EXIT, hasCode, RepriseError } from "../../base/reprise-error.ts";
import { VERSION } from "../../base/version.ts";
import { type Dial, type Ending, envelopeOf, type Link } from "../transport/link.ts";
import {
  bodyOf,
  errorBytes,
  type Message,
  notificationBytes,
  paramsOf,
  requestBytes,
  resultBytes,
} from "../wire/message.ts";
import type { Outcome } from "../wire/outcome.ts";
import { ERROR, LATEST_LEGACY_VERSION, LISTS, META, MODERN_VERSION, metaOf } from "../wire/protocol.ts";
import { listItems } from "./list-pages.ts";

export interface Reply extends Outcome {
  result?: Json;
  error?: Json;
}

export interface CallerOptions {
  capabilities?: JsonObject;
  /** Answers the server's own requests. Undefined means that the method is not supported. */
  onRequest?(method: string, params: JsonObject): Json | undefined;
  /** How long to wait for each answer. The default is a minute. */
  timeoutMs?: number;
}

const CLIENT_INFO = { name: "reprise", version: VERSION };

/** Reprise's own client, for the calls that it makes itself. It speaks either era and keeps numbers exact. */
export class Caller {
  /** The server's answer to the handshake. */
  server: JsonObject = {};
  readonly #link: Link;
  readonly #options: CallerOptions;
  readonly #pending = new Map<string, (reply: Reply | RepriseError) => void>();
  readonly #ending: Promise<Ending>;
  #gone: RepriseError | undefined;
  #envelope: JsonObject | undefined;
  #nextId = 0;
  /** The last error that named no request. It may be about a notification, so it ends none. */
  #complaint = "";

  /** Connects and shakes hands. Throws a set-up error if the server does not start or refuses. */
  static async connect(dial: Dial, options: CallerOptions = {}): Promise<Caller> {
    const caller = new Caller(dial, options);
    try {
      await caller.#shakeHands();
      return caller;
    } catch (error) {
      await caller.close();
      throw error;
    }
  }

  private constructor(dial: Dial, options: CallerOptions) {
    this.#options = options;
    let closed: (ending: Ending) => void;
    this.#ending = new Promise((resolve) => {
      closed = resolve;
    });
    this.#link = dial({
      frame: (frame) => {
        for (const [index, message] of envelopeOf(frame).messages.entries())
          this.#accept(message, frame.outcomes?.[index]);
      },
      closed: (ending) => {
        this.#gone =
          ending.error instanceof RepriseError ? ending.error : failed(`The server ${ending.cause}.${this.#complaint}`);
        for (const settle of this.#pending.values()) settle(this.#gone);
        closed(ending);
      },
    });
  }

  /** Resolves to whatever the server answers, errors included. Throws a set-up error if it cannot answer. */
  request(method: string, params: JsonObject = {}): Promise<Reply> {
    if (this.#gone) return Promise.reject(this.#gone);
    const id = String(this.#nextId++);
    const { timeoutMs = 60_000 } = this.#options;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#link.send({ bytes: notificationBytes("notifications/cancelled", { requestId: Number(id) }) });
        settle(
          new RepriseError(
            "server-timeout",
            `The server did not answer ${method} in ${timeoutMs / 1000} s.${this.#complaint}`,
            EXIT.setup,
          ),
        );
      }, timeoutMs);
      const settle = (reply: Reply | RepriseError): void => {
        clearTimeout(timer);
        this.#pending.delete(id);
        reply instanceof RepriseError ? reject(reply) : resolve(reply);
      };
      this.#pending.set(id, settle);
      const sent = this.#envelope ? { ...params, _meta: { ...metaOf(params), ...this.#envelope } } : params;
      this.#link.send({ bytes: requestBytes(id, method, sent) });
    });
  }

  callTool(name: string, args: JsonObject = {}): Promise<Reply> {
    return this.request("tools/call", { name, arguments: args });
  }

  /** The items of every page of a list. Empty if the server refuses it. */
  list(method: string): Promise<JsonObject[]> {
    return listItems(LISTS.get(method) ?? "", async (cursor) => (await this.request(method, { cursor })).result);
  }

  /** Ends the connection as a client would, and stops a server that stays. */
  async close(): Promise<Ending> {
    if (!this.#gone) this.#link.end();
    const timer = setTimeout(() => this.#link.close(), 1500);
    return this.#ending.finally(() => clearTimeout(timer));
  }

  async #shakeHands(): Promise<void> {
    const { capabilities = {} } = this.#options;
    const opening = { protocolVersion: LATEST_LEGACY_VERSION, capabilities, clientInfo: CLIENT_INFO };
    const legacy = await this.request("initialize", opening);
    if (legacy.result !== undefined) {
      this.server = asObject(legacy.result);
      this.#link.send({ bytes: notificationBytes("notifications/initialized") });
      return;
    }
    this.#envelope = {
      [META.version]: MODERN_VERSION,
      [META.capabilities]: capabilities,
      [META.clientInfo]: CLIENT_INFO,
    };
    const modern = await this.request("server/discover");
    if (modern.result === undefined) throw failed(`The server refused the handshake: ${stringifyJson(legacy.error)}`);
    this.server = asObject(modern.result);
  }

  #accept(message: Message, outcome: Outcome | undefined): void {
    const { kind, id, method, isError } = message;
    if (isError && (id === "" || id === "null")) {
      this.#complaint = ` It had sent an error with no id: ${stringifyJson(bodyOf(message))}`;
    } else if (kind === "response") {
      const failure = outcome?.note?.failure;
      const reply = { served: "live" as const, ...outcome, [isError ? "error" : "result"]: bodyOf(message) };
      this.#pending.get(id)?.(failure === undefined ? reply : failed(`No answer: ${failure}.${this.#complaint}`));
    } else if (kind === "request") {
      const result = method === "ping" ? {} : this.#options.onRequest?.(method, paramsOf(message));
      const bytes =
        result === undefined ? errorBytes(id, ERROR.unknownMethod, "Method not found") : resultBytes(id, result);
      queueMicrotask(() => this.#link.send({ bytes }));
    }
  }
}

function failed(message: string): RepriseError {
  return new RepriseError("server-failed", message, EXIT.setup);
}

/** Whether a server that had started then failed to answer. */
export function isServerFailure(error: unknown): error is RepriseError {
  return hasCode(error, "server-failed", "server-timeout", "server-unreachable", "server-missing");
}

/** Whether the trouble is a server's, at its start or later, and not Reprise's or the user's. */
export function isServerTrouble(error: unknown): error is RepriseError {
  return isServerFailure(error) || hasCode(error, "cannot-start");
}
