import { asObject, asString, type Json, type JsonObject, stringifyJson } from "../../base/json/json.ts";
import { spliceAt, textAt } from "../../base/json/scan.ts";
import { Awaited, cancelledBy } from "../../mcp/transport/awaited.ts";
import { type Channel, type Dial, envelopeOf, type Frame, type Link, type Listener } from "../../mcp/transport/link.ts";
import { errorBytes, idKey, type Message, paramsOf, resultBytes, withId } from "../../mcp/wire/message.ts";
import { ERROR, eraOf, isHandshake, META, toolError } from "../../mcp/wire/protocol.ts";
import { resultFor } from "../../mcp/wire/translate.ts";
import type { StageTake } from "../stage.ts";
import { Directory } from "./directory.ts";
import { type Gathered, gatherList, listFieldOf, shakeHands } from "./fan-out.ts";
import { type Answer, Member } from "./member.ts";
import { longNamesWarning, SEPARATOR, union } from "./merge.ts";

export interface Servers {
  readonly servers: readonly string[];
  dial(server: string): Dial;
  /** Hears of what no server does. */
  take?: Pick<StageTake, "logHidden" | "warn">;
}

/** A client's request, and where its answer goes. */
interface Asked {
  request: Message;
  params: JsonObject;
  channel: Channel | undefined;
}

/** A subscription that some servers have yet to acknowledge. */
interface Listen {
  silent: Set<Member>;
  accepted: Json | undefined;
  acknowledge?(accepted: Json | undefined): void;
}

/** Several servers as one, with tools and prompts named `SERVER__NAME`. Each server, and its log, sees its own names. */
export function allServers(servers: Servers): Dial {
  return (listener) => new AllServers(servers, listener);
}

class AllServers implements Link {
  readonly #listener: Listener;
  readonly #members: Member[];
  readonly #take: Servers["take"];
  readonly #directory = new Directory();
  readonly #awaited = new Awaited();
  /** The servers' requests, whose ids would collide, by the id that the client sees. */
  readonly #questions = new Map<string, { member: Member; id: string }>();
  readonly #listens = new Map<string, Listen>();
  #asked = 0;
  #listed: Promise<unknown> | undefined;
  #ended = false;

  constructor(servers: Servers, listener: Listener) {
    this.#listener = listener;
    this.#take = servers.take;
    this.#members = servers.servers.map((name) => {
      const member: Member = new Member(name, servers.dial(name), {
        said: (message, channel, settle) => this.#relay(member, message, { bytes: message.bytes, channel, settle }),
        closed: () => this.#closeIfEmpty(),
      });
      return member;
    });
  }

  send(frame: Frame): void {
    const { channel } = frame;
    this.#awaited.sent(frame);
    for (const message of envelopeOf(frame).messages) {
      if (message.kind === "request") this.#route({ request: message, params: paramsOf(message), channel });
      else if (message.kind === "notification") for (const member of this.#members) member.notify(message, channel);
      else {
        const question = this.#questions.get(idKey(message.id));
        this.#questions.delete(idKey(message.id));
        question?.member.link?.send({ bytes: withId(message, question.id) });
      }
    }
  }

  /** A list may need more pages, so the servers hear of the end only when all is answered. */
  end(): void {
    this.#ended = true;
    if (this.#awaited.size === 0) for (const { link } of this.#members) link?.end();
  }

  close(signal?: NodeJS.Signals): void {
    for (const { link } of this.#members) link?.close(signal);
    if (this.#members.length === 0) this.#closeIfEmpty();
  }

  congested(congested: boolean): void {
    for (const { link } of this.#members) link?.congested?.(congested);
  }

  #route(asked: Asked): void {
    const { request, params } = asked;
    const { method } = request;
    const reference = asObject(params.ref);
    const uri = asString(params.uri ?? reference.uri);
    const gathered = (gathering: Promise<Gathered>): void => void gathering.then((all) => this.#reply(asked, all));
    if (method === "tools/call" || method === "prompts/get") this.#byName(asked, ["params", "name"], params.name);
    else if (isHandshake(method)) gathered(shakeHands(this.#members, method, params));
    else if (listFieldOf(method)) gathered(gatherList(this.#members, this.#directory, method, params));
    else if (reference.name !== undefined) this.#byName(asked, ["params", "ref", "name"], reference.name);
    else if (uri !== undefined) void this.#byUri(asked, uri);
    else if (method === "subscriptions/listen") this.#listen(asked);
    else if (method === "ping") this.#reply(asked, { result: {} });
    else if (method === "logging/setLevel") {
      const told = this.#members
        .filter((member) => member.offers("logging"))
        .map((member) => member.ask(method, params));
      gathered(Promise.all(told).then(() => ({ result: {} })));
    } else if (params.taskId !== undefined) {
      this.#inTurn(asked, this.#candidates(this.#directory.ofTask(String(params.taskId)), "tasks"));
    } else this.#refuse(asked, ERROR.unknownMethod, `Send ${method} to one server's own route.`);
  }

  #byName(asked: Asked, path: string[], full: Json | undefined): void {
    const name = asString(full) ?? "";
    const owners = this.#members.filter((member) => name.startsWith(member.name + SEPARATOR));
    // A server's name may end in "_", and then both "a" and "a_" could own "a___b".
    const [member] = owners.sort((a, b) => b.name.length - a.name.length);
    if (member) {
      const own = stringifyJson(name.slice(member.name.length + SEPARATOR.length));
      this.#inTurn(asked, [member], spliceAt(asked.request.bytes, path, own));
      return;
    }
    const text = `Nothing is named "${name}". Use a name from the list, in the form SERVER${SEPARATOR}NAME.`;
    const { method, id, bytes } = asked.request;
    if (method !== "tools/call") {
      this.#refuse(asked, ERROR.invalidParams, text);
      return;
    }
    const [server = "", ...tool] = name.split(SEPARATOR);
    this.#take?.logHidden?.(
      server,
      spliceAt(bytes, path, stringifyJson(tool.join(SEPARATOR))),
      resultBytes(id, toolError(text)),
    );
    this.#reply(asked, { result: toolError(text) });
  }

  async #byUri(asked: Asked, uri: string): Promise<void> {
    if (!this.#directory.ofResource(uri) && this.#candidates(undefined, "resources").length > 1) {
      const lists = ["resources/list", "resources/templates/list"];
      this.#listed ??= Promise.all(lists.map((list) => gatherList(this.#members, this.#directory, list, asked.params)));
      await this.#listed;
    }
    this.#inTurn(asked, this.#candidates(this.#directory.ofResource(uri), "resources"));
  }

  #candidates(owner: string | undefined, feature: string): Member[] {
    return this.#members.filter((member) => (owner === undefined ? member.offers(feature) : member.name === owner));
  }

  /** Asks each server until one answers with no error. */
  #inTurn(asked: Asked, [member, ...others]: Member[], bytes = asked.request.bytes): void {
    const { request, channel } = asked;
    if (!member) {
      this.#refuse(asked, ERROR.invalidParams, "No server has what this request names.");
      return;
    }
    member.forward(request.id, bytes, channel, ({ message, outcome }) => {
      this.#directory.learnAnswer(member.name, message.bytes);
      if (!message.isError || others.length === 0) this.#emit({ bytes: message.bytes, channel, outcomes: [outcome] });
      else {
        if (channel) channel.status = undefined;
        this.#inTurn(asked, others);
      }
    });
  }

  /** The client gets one acknowledgement, and the answer that ends the last server's subscription. */
  #listen(asked: Asked): void {
    const { request, channel } = asked;
    const listen: Listen = { silent: new Set(this.#members), accepted: {} };
    this.#listens.set(idKey(request.id), listen);
    let open = this.#members.length;
    for (const member of this.#members) {
      member.forward(request.id, request.bytes, undefined, (answer: Answer) => {
        this.#acknowledged(member, idKey(request.id));
        if (--open === 0) this.#emit({ bytes: answer.message.bytes, channel, outcomes: [answer.outcome] });
      });
    }
  }

  #acknowledged(member: Member, key: string, notification?: Message): void {
    const listen = this.#listens.get(key);
    if (!listen) return;
    if (notification) {
      listen.accepted = union(listen.accepted, paramsOf(notification).notifications);
      listen.acknowledge = (accepted) =>
        this.#emit({ bytes: spliceAt(notification.bytes, ["params", "notifications"], stringifyJson(accepted)) });
    }
    listen.silent.delete(member);
    if (listen.silent.size > 0) return;
    this.#listens.delete(key);
    listen.acknowledge?.(listen.accepted);
  }

  #relay(member: Member, message: Message, frame: Frame): void {
    const cancelled = cancelledBy(message);
    if (message.kind === "request") {
      const id = String(this.#asked++);
      this.#questions.set(id, { member, id: message.id });
      this.#emit({ ...frame, bytes: withId(message, id) });
    } else if (message.method === "notifications/subscriptions/acknowledged") {
      this.#acknowledged(member, idKey(textAt(message.bytes, ["params", "_meta", META.subscriptionId]) ?? ""), message);
    } else if (cancelled === undefined) this.#emit(frame);
    else {
      const [id] =
        [...this.#questions].find(([, asked]) => asked.member === member && idKey(asked.id) === cancelled) ?? [];
      if (id && this.#questions.delete(id))
        this.#emit({ ...frame, bytes: spliceAt(message.bytes, ["params", "requestId"], id) });
    }
  }

  #reply({ request: { id, method }, params, channel }: Asked, gathered: Gathered): void {
    const warning = method === "tools/list" && "result" in gathered ? longNamesWarning(gathered.result) : undefined;
    if (warning) this.#take?.warn?.(warning);
    if ("refusal" in gathered) {
      const { message, outcome } = gathered.refusal;
      this.#emit({ bytes: withId(message, id), channel, outcomes: [outcome] });
    } else this.#emit({ bytes: resultBytes(id, resultFor(eraOf(params), method, gathered.result)), channel });
  }

  #refuse({ request, channel }: Asked, code: number, text: string): void {
    this.#emit({ bytes: errorBytes(request.id, code, text), channel });
  }

  #emit(frame: Frame): void {
    this.#awaited.received(frame);
    this.#listener.frame(frame);
    if (this.#ended) this.end();
  }

  #closeIfEmpty(): void {
    const endings = this.#members.map(({ ending }) => ending);
    if (!endings.every(Boolean)) return;
    // The errors for the requests that were open must go first.
    setImmediate(() => {
      this.#listener.closed(endings.find((ending) => !ending?.asked) ?? { cause: "was closed", asked: true, code: 0 });
    });
  }
}
