import { asObject, type Json } from "../base/json/json.ts";
import type { Row } from "../cassette/records.ts";
import { bodyOf, idKey, type Message, readMessage } from "../mcp/wire/message.ts";
import { type Era, eraOf, isToolError, needsInput } from "../mcp/wire/protocol.ts";
import { isServersOwn, isStandIn } from "../mcp/wire/served.ts";
import type { Call } from "./call.ts";

/** A notification or request of the server's, with the reply that the client gave to a request. */
export interface ServerMessage {
  message: Message;
  reply?: Message;
  ambiguous?: boolean;
}

/** One recorded exchange. */
export class Recording {
  readonly id: number;
  readonly take: number;
  readonly connection: number;
  readonly call: Call;
  readonly era: Era;
  readonly size: number;
  /** Undefined unless it is a true answer of the server's. */
  readonly answer: Message | undefined;
  readonly answerId: number = Number.POSITIVE_INFINITY;
  /** What the server sent before its answer, and what it sent unprompted afterwards. */
  readonly before: ServerMessage[] = [];
  readonly after: ServerMessage[] = [];
  /** It may have changed the server in a way that is not known. */
  readonly doubtful: boolean;
  readonly inferred: boolean;
  readonly redacted: boolean;
  /** It was copied from another take, and not asked again. */
  readonly carried: boolean;
  #body: Json | undefined;

  constructor(request: Row, parts: readonly Row[], call: Call) {
    this.id = request.id;
    this.take = request.take;
    this.connection = request.connection;
    this.call = call;
    this.era = eraOf(call.ask.params);
    this.size = parts.reduce((size, part) => size + part.bytes.length, request.bytes.length);
    let answer: Row | undefined;
    for (const part of parts) {
      const message = readMessage(part.bytes);
      if (part.kind === "answer") {
        answer = part;
        this.answerId = part.id;
        // In a log, only what was served faithfully from a recording is itself one.
        if (isServersOwn(part.served)) this.answer = message;
      } else if (message && part.kind === "server") {
        (answer ? this.after : this.before).push({ message, ambiguous: part.note?.ambiguous });
      } else if (message?.kind === "response") {
        const asked = (step: ServerMessage): boolean =>
          step.message.kind === "request" && idKey(step.message.id) === idKey(message.id);
        const step = this.after.findLast(asked) ?? this.before.findLast(asked);
        if (step) step.reply = message;
      }
    }
    this.doubtful = !answer?.served || isStandIn(answer.served);
    this.carried = request.note?.carried === true;
    this.inferred = answer?.note?.inferred === true;
    this.redacted = answer?.note?.redacted === true;
  }

  /** The answer's `result` or `error`. */
  get body(): Json | undefined {
    this.#body ??= this.answer && bodyOf(this.answer);
    return this.#body;
  }

  get failed(): boolean {
    return !this.answer || this.answer.isError || isToolError(this.body);
  }

  /** Whether it joins a history. */
  get wrote(): boolean {
    return this.call.effect !== "read" && !this.failed && !needsInput(this.body);
  }

  get errorCode(): Json | undefined {
    return this.answer?.isError ? asObject(this.body).code : undefined;
  }

  get changedLists(): boolean {
    return [...this.before, ...this.after].some(({ message }) => message.method.endsWith("/list_changed"));
  }
}
