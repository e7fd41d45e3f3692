import type { IncomingMessage, ServerResponse } from "node:http";
import { asObject } from "../../base/json/json.ts";
import { type Dial, envelopeOf } from "../transport/link.ts";
import { envelopeFault } from "../wire/envelope-check.ts";
import { bodyOf, type Message } from "../wire/message.ts";
import { ERROR } from "../wire/protocol.ts";
import { headerOf } from "./body.ts";
import { HttpError, sendAccepted } from "./http-error.ts";
import type { Incoming } from "./incoming.ts";
import type { Limits } from "./limits.ts";
import { decodeHeader, McpHeaders, PARAM_PREFIX } from "./mcp-headers.ts";
import { ReplyStream } from "./reply-stream.ts";
import { type Pending, Switchboard } from "./switchboard.ts";

const STATUS_OF: ReadonlyMap<unknown, number> = new Map([
  [ERROR.unknownMethod, 404],
  [ERROR.headerMismatch, 400],
  [ERROR.missingCapability, 400],
  [ERROR.unsupportedVersion, 400],
]);

/** The modern era on Streamable HTTP. It has no sessions, so all its requests share one link, dialled when needed. */
export class Stateless {
  readonly #dial: Dial;
  readonly #limits: Limits;
  readonly #mcpHeaders = new McpHeaders();
  #board: Switchboard | undefined;
  /** The link has carried more than `server/discover`. */
  #used = false;

  constructor(dial: Dial, limits: Limits) {
    this.#dial = dial;
    this.#limits = limits;
  }

  post(incoming: Incoming, request: IncomingMessage, response: ServerResponse): void {
    const { frame, first } = incoming;
    if (envelopeOf(frame).batch)
      throw new HttpError(400, "This protocol version has no batches.", { code: ERROR.invalidRequest });
    if (first.kind !== "request") {
      // An id does not say whose request it is. Closing the stream is how this era cancels.
      if (first.method !== "notifications/cancelled") this.#board?.send(frame);
      sendAccepted(response);
      return;
    }
    this.#check(incoming, request);
    const board = this.#board ?? this.#connect();
    const reply = new ReplyStream(response, { due: 1, keepAliveMs: this.#limits.keepAliveMs });
    const mirrored = Object.entries(request.headers).filter(([name]) => name.startsWith(PARAM_PREFIX));
    reply.paramHeaders = Object.fromEntries(mirrored.map(([name, value]) => [name, String(value)]));
    this.#used ||= first.method !== "server/discover";
    response.on("close", () => reply.done || board.abandon(reply));
    board.send(frame, reply);
  }

  /** A key leaves out the envelope and the headers, so they are checked here, in record and in replay alike. */
  #check({ first: { id, method }, params }: Incoming, request: IncomingMessage): void {
    const fault = envelopeFault(method, params);
    if (fault?.code === ERROR.invalidParams) throw new HttpError(400, fault.message, { id, ...fault });
    for (const [name, value] of this.#mcpHeaders.of(method, params)) {
      const sent = headerOf(request, name);
      if (sent !== undefined && decodeHeader(sent) === value) continue;
      const problem = sent === undefined ? "is missing" : "differs from the body";
      throw new HttpError(400, `The header ${name} ${problem}.`, { id, code: ERROR.headerMismatch });
    }
    if (fault) throw new HttpError(STATUS_OF.get(fault.code) ?? 400, fault.message, { id, ...fault });
  }

  #connect(): Switchboard {
    const board: Switchboard = new Switchboard(this.#dial, {
      answered: (pending, answer) => this.#answered(board, pending, answer),
      stray({ method, bytes }) {
        const logging = board.pending.findLast(({ request }) => request.bytes.includes("logLevel"));
        if (method === "notifications/message") logging?.reply.write(bytes);
      },
      closed: () => {
        if (this.#board === board) this.#board = undefined;
      },
    });
    this.#board = board;
    this.#used = false;
    return board;
  }

  #answered(board: Switchboard, { request, reply }: Pending, answer: Message): void {
    if (answer.isError) reply.status ??= STATUS_OF.get(asObject(bodyOf(answer)).code);
    else if (request.method === "tools/list") this.#mcpHeaders.learn(answer);
    // The client will fall back to a session. Its server must not find a twin holding its port or its lock.
    if (answer.isError && !this.#used && board === this.#board && board.pending.length === 0) {
      this.#board = undefined;
      board.close("SIGTERM");
    }
  }
}
