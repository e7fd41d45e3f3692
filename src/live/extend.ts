import { jsonEquals } from "../base/json/json.ts";
import type { CassetteWriter } from "../cassette/cassette-writer.ts";
import type { Take } from "../cassette/records.ts";
import { isDiallable } from "../engine/dial-server.ts";
import type { Fallback } from "../engine/proxy/player.ts";
import { isHandshake } from "../mcp/wire/protocol.ts";
import type { Call } from "../replay/call.ts";
import type { Choice } from "../replay/choice.ts";
import { choose } from "../replay/choose.ts";
import type { Client } from "../replay/client.ts";
import { UNREPEATED } from "../replay/doubts.ts";
import type { History } from "../replay/history.ts";
import type { Library } from "../replay/library.ts";
import type { Config, SandboxSpec } from "../suite/config/config.ts";
import { planSandbox } from "../suite/sandbox/sandbox-plan.ts";
import { BaseTake } from "./base-take.ts";
import { HistoryFollower } from "./history-follower.ts";
import { Pace } from "./pace.ts";

export interface ExtenderOptions {
  /** The cassette that `library` replays. Live answers are added to it, and the library is reloaded. */
  cassette: CassetteWriter;
  library: Library;
  config: Config;
  /** As the players have it. */
  strict?: boolean;
}

/** One live take's way to the live servers. */
export interface Extension {
  /** For the players of all its servers. */
  fallback: Fallback;
  /** Stops the servers that it started and clears their sandboxes. Rejects if a teardown fails. */
  close(): Promise<void>;
}

interface Lane {
  base: BaseTake;
  follower: HistoryFollower;
  /** Settles when the calls so far are answered. Servers that share a history are asked in turn. */
  idle: Promise<unknown>;
  strict: boolean | undefined;
}

/** `extend` mode: what replay cannot answer faithfully is asked live, where that is safe, and added to the cassette. */
export class Extender {
  readonly #options: ExtenderOptions;
  readonly #pace = new Pace();

  constructor(options: ExtenderOptions) {
    this.#options = options;
  }

  /** Starts nothing until the first call that needs it. `sandbox` is the task's own. */
  forTake({ from, sandbox }: { from?: Take; sandbox?: SandboxSpec } = {}): Extension {
    const { library, config, strict } = this.#options;
    const lanes = new Map<History, Lane>();
    let closed = false;

    const laneOf = (history: History, server: string, { capabilities }: Client): Lane => {
      const setting = { rules: library.rules, plan: planSandbox(config, sandbox), pace: this.#pace };
      const options = { ...this.#options, ...setting, origin: "extend" as const, capabilitiesFor: () => capabilities };
      const base = new BaseTake(options, server, from ?? history.world.from);
      return { base, follower: new HistoryFollower(base), idle: Promise.resolve(), strict };
    };

    return {
      fallback(call, history, choice, client) {
        const { server } = call.ask;
        if (closed || !isDiallable(config, server) || client.replies.length > 0) return undefined;
        // The live servers would be asked on one connection and after the writes alone, which is what is in doubt.
        if (choice.note.reasons?.some((reason) => UNREPEATED.has(reason))) return undefined;
        const extended = async (): Promise<Choice | undefined> => {
          const lane = lanes.get(history) ?? laneOf(history, server, client);
          lanes.set(history, lane);
          const answered = lane.idle.then(() => (closed ? undefined : askLive(lane, history, call, choice, client)));
          // The player takes a write into the history once it has the answer, and the next call must see it there.
          lane.idle = answered.catch(() => {}).then(() => new Promise(setImmediate));
          return answered;
        };
        return extended();
      },
      async close() {
        closed = true;
        const ends = [...lanes.values()].map(({ idle, follower }) => idle.then(() => follower.close()));
        for (const end of await Promise.allSettled(ends)) if (end.status === "rejected") throw end.reason;
      },
    };
  }
}

async function askLive(
  { base, follower, strict }: Lane,
  history: History,
  asked: Call,
  choice: Choice,
  client: Client,
): Promise<Choice | undefined> {
  const { server, method } = asked.ask;
  const catchUp = (): void => history.moveTo(base.options.library.world(server, history.world.from));
  await base.learnTools();
  catchUp();
  const call = history.world.call(asked.ask);
  if (isHandshake(method)) return choose(history, call, client, { strict });
  const answer = await follower.ask(history.written, call);
  if ("objection" in answer) {
    const detail = `${choice.note.detail ?? ""} It was not asked live: ${answer.objection}.`.trim();
    return { ...choice, note: { ...choice.note, detail } };
  }
  base.reload();
  catchUp();
  const recording = answer.exchange === undefined ? undefined : history.world.recording(answer.exchange);
  if (!recording || answer.wantedInput) return undefined;
  // Such a server shows the recorded take's writes, whether or not this take has made them.
  if (!base.reset && !hasMade(history, base)) return choose(history, call, client, { strict });
  const result =
    (answer.failed && recording.answer?.isError) || jsonEquals(answer.body, recording.body) ? undefined : answer.body;
  return { served: "live", recording, result, note: { source: recording.id, ...(recording.wrote && { wrote: true }) } };
}

function hasMade({ writes, tainted }: History, base: BaseTake): boolean {
  const recorded = base.writes;
  return (
    !tainted &&
    writes.length === recorded.length &&
    writes.every(({ normalKey }, index) => normalKey === recorded[index]?.call.normalKey)
  );
}
