import type { Json } from "../base/json/json.ts";
import type { Take } from "../cassette/records.ts";
import { isDiallable } from "../engine/dial-server.ts";
import { Binding, type Made } from "../mcp/tools/binding.ts";
import { dottedPath } from "../mcp/tools/result-fields.ts";
import { groupOf } from "../mcp/tools/rules.ts";
import { CAPABILITY_FOR, needsInput } from "../mcp/wire/protocol.ts";
import { Call } from "../replay/call.ts";
import { Histories, type Library } from "../replay/library.ts";
import type { Recording } from "../replay/recording.ts";
import { spokenText, touches } from "../replay/touch.ts";
import type { Answer } from "./live-connection.ts";
import { isReset, type LiveServers, objectionIn, type Setting, type Withheld } from "./live-servers.ts";
import { madeInTake } from "./made-in-take.ts";
import { sameAnswer } from "./same-answer.ts";
import { fieldsThatVary, withoutFields } from "./varying-fields.ts";

/** Asks the live servers a take's requests again, in order, wherever today's answer can be compared with its own. */
export class Retake {
  readonly #setting: Setting;
  readonly #servers: LiveServers;
  readonly #take: Take;
  readonly #recordings: readonly Recording[];
  /** The servers whose sandbox has missed one of the take's writes. */
  readonly #behind = new Set<string>();
  /** From the values that the servers made then to those that they make today. */
  readonly #binding = new Binding();
  readonly #made: Map<Recording, Made[]>;
  readonly #madeTimes = new Set<string>();
  readonly #histories: Histories;
  /** The paths at which the takes of each tool have been seen to differ. */
  readonly #varying = new Map<string, string[]>();

  constructor(
    setting: Setting & { library: Library },
    servers: LiveServers,
    take: Take,
    recordings: readonly Recording[],
  ) {
    this.#setting = setting;
    this.#servers = servers;
    this.#take = take;
    this.#made = madeInTake(recordings);
    this.#histories = new Histories(setting.library, take);
    this.#recordings = recordings.filter(({ call }) => call.effect !== "read");
  }

  /** Why it is not worth asking, as far as can be told without a server. */
  objectionTo(recording: Recording, call: Call = recording.call): string | undefined {
    const { server } = call.ask;
    const objection = objectionIn(this.#setting, call);
    if (objection) return objection;
    if (!recording.answer) return "it has no recorded answer";
    if (tookInput(recording)) return "the server asked its client for input";
    if (this.#behind.has(server)) return "an earlier write was not repeated";
    if (isReset(this.#setting, server) || call.ask.method === "tools/list") return undefined;
    const group = groupOf(this.#setting.rules, server);
    const spoken = spokenText(recording.body).toLowerCase();
    const outdated = this.#recordings.some((later) => {
      const mayHaveWritten = later.answerId > recording.id && (later.wrote || later.doubtful) && later !== recording;
      if (!mayHaveWritten || !group.includes(later.call.ask.server)) return false;
      // Its text in an earlier answer is what the agent copied, and no effect of the write.
      const texts = [...later.call.target.free.values()].map((text) => text.toLowerCase().trim()).filter(Boolean);
      return touches(
        later.call,
        call,
        texts.reduce((rest, text) => rest.replaceAll(text, " "), spoken),
      );
    });
    return outdated
      ? `a later write of the take may have changed its answer, and no sandbox resets ${server}`
      : undefined;
  }

  /** The answer shows the recorded made values in place of today's. */
  async ask(recording: Recording): Promise<Answer | Withheld> {
    const { call, id, wrote, connection } = recording;
    const history = this.#histories.of(call.ask.server);
    const varying = fieldsThatVary(history, recording);
    const key = `${call.ask.server}.${call.ask.tool}`;
    this.#varying.set(key, [
      ...new Set([...(this.#varying.get(key) ?? []), ...varying.map(({ path }) => dottedPath(path))]),
    ]);
    if (wrote) history.observe(call, { served: "exact", note: { wrote: true, source: id }, connection });
    const answer = await this.#send(recording);
    if ("objection" in answer) return answer;
    if (wrote && !answer.failed) {
      const made = this.#made.get(recording) ?? [];
      const words = varying.flatMap(({ value, ...field }) =>
        typeof value === "string" ? { ...field, value, kind: "id" as const } : [],
      );
      this.#binding.learn([...made, ...words], answer.body);
      for (const { kind, value } of made) if (kind === "time") this.#madeTimes.add(value);
    }
    return { ...answer, body: this.#binding.backward(answer.body) };
  }

  async #send(recording: Recording): Promise<Answer | Withheld> {
    const { ask, rule, definition } = recording.call;
    // A client may call without listing, and then only the server can say what the tool is.
    const unlisted = ask.tool && !definition && isDiallable(this.#setting.config, ask.server);
    const call = unlisted ? new Call(ask, (await this.#servers.tools(ask.server)).get(ask.tool), rule) : recording.call;
    const objection = this.objectionTo(recording, call);
    if (!objection) return this.#servers.ask(call.with(this.#binding.forward(call.ask.params)));
    const mayHaveWritten = call.effect !== "read" && (!recording.failed || recording.doubtful);
    if (mayHaveWritten && isReset(this.#setting, ask.server)) {
      for (const member of groupOf(this.#setting.rules, ask.server)) this.#behind.add(member);
    }
    return { objection };
  }

  /** `view` gives both answers in the form in which to compare them. */
  agrees({ body, call }: Recording, answer: Answer, view?: (recorded: Json, today: Json) => [Json, Json]): boolean {
    const { server, tool } = call.ask;
    const { startedAt, endedAt = startedAt } = this.#take;
    const paths = [...(call.rule.volatile ?? []), ...(this.#varying.get(`${server}.${tool}`) ?? [])];
    const [recorded = null, today = null] = [body, answer.body].map((one) => withoutFields(one, paths));
    const clocks = {
      recordedFrom: startedAt,
      recordedTo: endedAt,
      copied: isReset(this.#setting, server),
      made: this.#madeTimes,
    };
    return sameAnswer(...(view?.(recorded, today) ?? [recorded, today]), clocks);
  }
}

function tookInput({ before, body }: Recording): boolean {
  return (
    needsInput(body) ||
    before.some(({ message }) => message.method !== "roots/list" && CAPABILITY_FOR.has(message.method))
  );
}
