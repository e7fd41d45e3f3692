import type { Take } from "../cassette/records.ts";
import { isDiallable } from "../engine/dial-server.ts";
import { groupOf } from "../mcp/tools/rules.ts";
import { CAPABILITY_FOR, needsInput } from "../mcp/wire/protocol.ts";
import { Call } from "../replay/call.ts";
import type { Recording } from "../replay/recording.ts";
import { spokenText, touches } from "../replay/touch.ts";
import type { Answer } from "./live-connection.ts";
import { isReset, type LiveServers, objectionIn, type Setting, type Withheld } from "./live-servers.ts";
import { sameAnswer } from "./same-answer.ts";

/** Asks the live servers a take's requests again, in order, wherever today's answer can be compared with its own. */
export class Retake {
  readonly #setting: Setting;
  readonly #servers: LiveServers;
  readonly #take: Take;
  readonly #recordings: readonly Recording[];
  /** The servers whose sandbox has missed one of the take's writes. */
  readonly #behind = new Set<string>();

  constructor(setting: Setting, servers: LiveServers, take: Take, recordings: readonly Recording[]) {
    this.#setting = setting;
    this.#servers = servers;
    this.#take = take;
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

  async ask(recording: Recording): Promise<Answer | Withheld> {
    const { ask, rule, definition } = recording.call;
    // A client may call without listing, and then only the server can say what the tool is.
    const unlisted = ask.tool && !definition && isDiallable(this.#setting.config, ask.server);
    const call = unlisted ? new Call(ask, (await this.#servers.tools(ask.server)).get(ask.tool), rule) : recording.call;
    const objection = this.objectionTo(recording, call);
    if (!objection) return this.#servers.ask(call);
    const mayHaveWritten = call.effect !== "read" && (!recording.failed || recording.doubtful);
    if (mayHaveWritten && isReset(this.#setting, ask.server)) {
      for (const member of groupOf(this.#setting.rules, ask.server)) this.#behind.add(member);
    }
    return { objection };
  }

  agrees({ body, call }: Recording, answer: Answer): boolean {
    const { startedAt, endedAt = startedAt } = this.#take;
    const copied = isReset(this.#setting, call.ask.server);
    return sameAnswer(body, answer.body, { recordedFrom: startedAt, recordedTo: endedAt, copied });
  }
}

function tookInput({ before, body }: Recording): boolean {
  return (
    needsInput(body) ||
    before.some(({ message }) => message.method !== "roots/list" && CAPABILITY_FOR.has(message.method))
  );
}
