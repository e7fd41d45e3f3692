import { asObject, asString, type JsonObject, tryParseJson, without } from "../../base/json/json.ts";
import { textAt } from "../../base/json/scan.ts";
import { messageOf } from "../../base/reprise-error.ts";
import { Gate, NUMBERED_PLACEHOLDER } from "../../mcp/secrets/gate.ts";
import { hasDefaults } from "../../mcp/tools/arguments.ts";
import { type Dial, envelopeOf, type Frame, type Link, type Listener } from "../../mcp/transport/link.ts";
import { envelopeError } from "../../mcp/wire/envelope-check.ts";
import { askOfMessage } from "../../mcp/wire/key.ts";
import { batchBytes, errorBytes, idKey, type Message, withId } from "../../mcp/wire/message.ts";
import type { Outcome } from "../../mcp/wire/outcome.ts";
import { ERROR, eraOf, META, metaOf } from "../../mcp/wire/protocol.ts";
import { isGap } from "../../mcp/wire/served.ts";
import type { Call } from "../../replay/call.ts";
import type { Choice } from "../../replay/choice.ts";
import { choose } from "../../replay/choose.ts";
import { areOtherRoots, type Client, declares, requestsFor } from "../../replay/client.ts";
import { identityOf } from "../../replay/handshake.ts";
import type { History } from "../../replay/history.ts";
import type { Histories } from "../../replay/library.ts";
import type { ServerMessage } from "../../replay/recording.ts";
import { asRecorded } from "./as-recorded.ts";
import { answerBytes, notificationFor, withWorkdir } from "./rendering.ts";
import { isSubscribed, Subscriptions } from "./subscriptions.ts";

/**
 * Offered each call that the cassette cannot answer faithfully. Returns undefined to leave the choice as it is, or a
 * promise of a better one, which sets `note.wrote` if the call joins the history. Later requests wait for it.
 */
export type Fallback = (
  call: Call,
  history: History,
  choice: Choice,
  client: Client,
) => Promise<Choice | undefined> | undefined;

export interface PlayerOptions {
  server: string;
  /** The take's state, which all its connections share. */
  histories: Histories;
  /** Applied to requests before they are matched, as it was when they were recorded. */
  gate?: Gate;
  /** What the agent sees in place of `${workdir}`. */
  workdir?: string;
  strict?: boolean;
  /** The connection is a probe's, which stands for a question to the process that served the agent. */
  probe?: boolean;
  fallback?: Fallback;
  onServed?(call: Call, outcome: Outcome): void;
}

/** A request from its arrival to its answer. */
interface Playing {
  request: Message;
  channel: Frame["channel"];
  call: Call;
  client: Client;
  uncertainSecret: boolean;
  answer(bytes: Buffer, outcome: Outcome): void;
}

/** A server that answers from a cassette. */
export function player(options: PlayerOptions): Dial {
  return (listener) => new Player(options, listener);
}

class Player implements Link {
  readonly #options: PlayerOptions;
  readonly #listener: Listener;
  readonly #gate: Gate;
  readonly #connection = Symbol();
  readonly #subscriptions = new Subscriptions();
  /** Requests that wait for the client's reply, by the id that the question was given. */
  readonly #asking = new Map<string, Playing>();
  /** The recorded requests for roots that the client has yet to answer, by the same ids. */
  readonly #askingRoots = new Map<string, ServerMessage>();
  #otherRoots = false;
  #questions = 0;
  #capabilities: JsonObject = {};
  #logLevel = "debug";
  /** What the server said after the handshake, to be sent once the client has finished its part. */
  #afterHandshake: (() => void) | undefined;
  /** What arrived while a fallback was at work. */
  #waiting: (() => void)[] | undefined;
  #closed = false;

  constructor(options: PlayerOptions, listener: Listener) {
    this.#options = options;
    this.#listener = listener;
    this.#gate = options.gate ?? new Gate();
  }

  send(frame: Frame): void {
    const { messages, batch } = envelopeOf(frame);
    const { channel } = frame;
    const expected = messages.filter(({ kind }) => kind === "request").length;
    const answers: Buffer[] = [];
    const outcomes: Outcome[] = [];
    const answer = (bytes: Buffer, outcome: Outcome): void => {
      outcomes.push(outcome);
      if (answers.push(bytes) === expected)
        this.#emit({ bytes: batch ? batchBytes(answers) : bytes, channel, outcomes });
    };
    for (const message of messages) this.#inTurn(() => this.#accept(message, channel, answer));
    if (messages.length === 0 && /^\s*[[{]/.test(frame.bytes.toString("latin1", 0, 64))) {
      const code = tryParseJson(frame.bytes.toString()) === undefined ? ERROR.parse : ERROR.invalidRequest;
      this.#emit({ bytes: errorBytes("", code, "That is not a JSON-RPC message."), channel });
    }
  }

  end(): void {
    this.#inTurn(() => this.close());
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    queueMicrotask(() => this.#listener.closed({ cause: "was closed", asked: true, code: 0 }));
  }

  congested(congested: boolean): void {
    this.#listener.congested?.(congested);
  }

  #inTurn(action: () => void): void {
    if (this.#waiting) this.#waiting.push(action);
    else action();
  }

  #emit(frame: Frame): void {
    const { workdir } = this.#options;
    if (!this.#closed)
      this.#listener.frame(workdir === undefined ? frame : { ...frame, bytes: withWorkdir(frame.bytes, workdir) });
  }

  #accept(sent: Message, channel: Frame["channel"], answer: Playing["answer"]): void {
    const { server, histories } = this.#options;
    const isRecorded = (request: Message): boolean =>
      histories.of(server).world.withKey(askOfMessage(server, request).key).length > 0;
    try {
      const { message, redacted } = asRecorded(sent, this.#gate, isRecorded);
      if (message.kind === "request") this.#open(sent, message, redacted, channel, answer);
      else if (message.kind === "response") this.#resume(message);
      else this.#notice(message, channel);
    } catch (error) {
      const failure = messageOf(error);
      if (sent.kind === "request") answer(errorBytes(sent.id, ERROR.upstream, failure), { note: { failure } });
      this.#closed = true;
      queueMicrotask(() => this.#listener.closed({ cause: `failed: ${failure}`, asked: false, error }));
    }
  }

  #notice({ method, bytes }: Message, channel: Frame["channel"]): void {
    if (method === "notifications/initialized") {
      this.#afterHandshake?.();
      this.#afterHandshake = undefined;
    } else if (method === "notifications/cancelled") {
      const id = textAt(bytes, ["params", "requestId"]) ?? "";
      this.#subscriptions.cancel(id, channel);
      for (const [question, { request }] of this.#asking)
        if (idKey(request.id) === idKey(id)) this.#asking.delete(question);
    }
  }

  /** `request` is as the client sent it, and `masked` as it would have been stored. */
  #open(
    request: Message,
    masked: Message,
    redacted: boolean,
    channel: Frame["channel"],
    answer: Playing["answer"],
  ): void {
    const { server, histories } = this.#options;
    const ask = askOfMessage(server, masked);
    const { method, params } = ask;
    const refusal = envelopeError(request.id, method, params);
    if (refusal) {
      answer(refusal, { served: "rejected" });
      return;
    }
    if (method === "initialize") this.#capabilities = asObject(params.capabilities);
    if (method === "logging/setLevel") this.#logLevel = asString(params.level) ?? "debug";
    const era = eraOf(params);
    const capabilities = era === "modern" ? asObject(metaOf(params)[META.capabilities]) : this.#capabilities;
    const { world } = histories.of(server);
    // Numbers follow the order of appearance, so they are certain only where no second secret of the kind appeared.
    const uncertainSecret =
      redacted &&
      [...ask.key.matchAll(NUMBERED_PLACEHOLDER)].some(([found, kind, number]) => {
        return number !== "1" || world.withKey(ask.key.replaceAll(found, () => `\${secret:${kind}#2}`)).length > 0;
      });
    const playing = {
      request,
      channel,
      call: world.call(ask),
      client: { era, capabilities, replies: [], connection: this.#connection, isProbe: this.#options.probe },
      uncertainSecret,
      answer,
    };
    if (method !== "subscriptions/listen") this.#play(playing);
    else {
      this.#emit(this.#subscriptions.open(request.id, params, channel, identityOf(world, server).capabilities));
      const [listen] = world.recordings(world.withKey(ask.key));
      this.#perform(playing, listen?.before.filter(({ message }) => isSubscribed(message.method)) ?? []);
    }
  }

  #ask(step: ServerMessage): { id: string; bytes: Buffer } {
    const id = String(this.#questions++);
    if (step.message.method === "roots/list") this.#askingRoots.set(id, step);
    return { id, bytes: withId(step.message, id) };
  }

  #resume(reply: Message): void {
    const roots = this.#askingRoots.get(idKey(reply.id));
    this.#askingRoots.delete(idKey(reply.id));
    if (roots) this.#otherRoots = areOtherRoots(roots.reply, reply);
    const playing = this.#asking.get(idKey(reply.id));
    if (!playing) return;
    this.#asking.delete(idKey(reply.id));
    this.#play({ ...playing, client: { ...playing.client, replies: [...playing.client.replies, reply] } });
  }

  /** The choice is made anew after each reply, since the reply is part of the match. */
  #play(playing: Playing): void {
    const { server, histories, strict, fallback } = this.#options;
    const { call, client, uncertainSecret } = playing;
    const history = histories.of(server);
    const choice = choose(history, call, client, { strict, uncertainSecret, otherRoots: this.#otherRoots });
    const open = isGap(choice.served);
    const better = open ? fallback?.(call, history, choice, client) : undefined;
    if (!better) {
      this.#serve(playing, choice);
      return;
    }
    const waiting: (() => void)[] = [];
    this.#waiting = waiting;
    better
      .then((replacement) => this.#serve(playing, replacement ?? choice))
      .catch((error: unknown) => {
        const failure = this.#gate.passText(messageOf(error));
        playing.answer(errorBytes(playing.request.id, ERROR.upstream, failure), { note: { failure } });
      })
      .finally(() => {
        this.#waiting = undefined;
        for (const action of waiting) this.#inTurn(action);
      });
  }

  #serve(playing: Playing, choice: Choice): void {
    const { request, call, client, channel } = playing;
    const { recording, served } = choice;
    if (recording && recording.before.length > 0) {
      const questions = requestsFor(client, recording.before);
      const [answered, next] = [questions[client.replies.length - 1], questions[client.replies.length]];
      const from = answered ? recording.before.indexOf(answered) + 1 : 0;
      const steps = recording.before.slice(from, next && recording.before.indexOf(next));
      this.#perform(
        playing,
        steps.filter(({ message }) => message.kind !== "request"),
        channel,
      );
      if (next) {
        const { id, bytes } = this.#ask(next);
        this.#asking.set(id, playing);
        this.#emit({ bytes, channel });
        return;
      }
    }
    const defaults =
      call.definition && hasDefaults(call.schema) ? without(call.normal, ...Object.keys(call.arguments)) : {};
    const note = Object.keys(defaults).length > 0 ? { ...choice.note, defaults } : choice.note;
    const outcome = { served, note };
    this.#options.histories
      .of(this.#options.server)
      .observe(call, { served, note, result: choice.result, connection: this.#connection });
    this.#options.onServed?.(call, outcome);
    const bytes = answerBytes(choice, request.id, call.ask, client);
    // The gate must learn which numbers the recording has used, to give the agent's next secret a new one.
    if (recording?.redacted) this.#gate.pass(bytes);
    playing.answer(bytes, outcome);
    if (!recording || recording.after.length === 0) return;
    if (call.ask.method === "initialize") this.#afterHandshake = () => this.#perform(playing, recording.after);
    else this.#perform(playing, recording.after);
  }

  /** Sends recorded messages that nothing waits for. */
  #perform({ request, call, client }: Playing, steps: readonly ServerMessage[], channel?: Frame["channel"]): void {
    const frames = steps.flatMap((step): Frame[] => {
      const { message } = step;
      if (message.kind === "request") {
        const wanted = client.era === "legacy" && declares(client, message.method);
        return wanted ? [{ bytes: this.#ask(step).bytes }] : [];
      }
      if (client.era === "modern" && isSubscribed(message.method)) return this.#subscriptions.deliver(message);
      const bytes = notificationFor(message, request, call.ask.params, client, this.#logLevel);
      return bytes ? [{ bytes, channel }] : [];
    });
    const last = frames.at(-1);
    if (last && steps.some(({ message }) => message.method === "notifications/progress")) last.settle = true;
    for (const frame of frames) this.#emit(frame);
  }
}
