import { asObject, asString, type JsonObject } from "../../base/json/json.ts";
import { textAt } from "../../base/json/scan.ts";
import { type Dial, envelopeOf, type Frame } from "../../mcp/transport/link.ts";
import { batchBytes, idKey, type Message, paramsOf, resultBytes } from "../../mcp/wire/message.ts";
import type { Outcome } from "../../mcp/wire/outcome.ts";
import { eraOf, toolError } from "../../mcp/wire/protocol.ts";
import { resultFor } from "../../mcp/wire/translate.ts";

export interface Intervention {
  /** The text of the error that the agent gets instead. Without it the call goes on. */
  refuse?: string;
  delayMs?: number;
}

/** Looks at each tool call before a server does. Returns undefined to let it pass untouched. */
export type Guard = (tool: string, args: JsonObject) => Intervention | undefined | Promise<Intervention | undefined>;

/** Puts a guard in front of a server. A refused call is served as `fault`: it reaches no server and joins no history. */
export function guarded(server: Dial, guard: Guard): Dial {
  return (listener) => {
    const timers = new Set<NodeJS.Timeout>();
    /** The frames that wait for the guard or a delay, each with the ids that the client has cancelled meanwhile. */
    const held = new Map<Frame, Set<string>>();
    let ended = false;
    let closed = false;
    const stop = (): void => {
      closed = true;
      for (const timer of timers) clearTimeout(timer);
    };
    const link = server({
      ...listener,
      closed(ending) {
        stop();
        listener.closed(ending);
      },
    });

    const act = (frame: Frame, interventions: (Intervention | undefined)[]): void => {
      const { messages, batch } = envelopeOf(frame);
      const passing = messages.filter((_, index) => interventions[index]?.refuse === undefined);
      const refusals = messages.flatMap((message, index) => refusalBytes(message, interventions[index]) ?? []);
      if (closed) return;
      if (refusals.length === 0) link.send(frame);
      else {
        if (passing.length > 0)
          link.send({ bytes: batchBytes(passing.map(({ bytes }) => bytes)), channel: frame.channel });
        const outcomes = refusals.map((): Outcome => ({ served: "fault" }));
        listener.frame({ bytes: (!batch && refusals[0]) || batchBytes(refusals), channel: frame.channel, outcomes });
      }
    };

    const actLater = async (frame: Frame, pending: ReturnType<Guard>[]): Promise<void> => {
      const cancelled = new Set<string>();
      held.set(frame, cancelled);
      const interventions = await Promise.all(pending);
      const delay = Math.max(...interventions.map((intervention) => intervention?.delayMs ?? 0));
      if (delay > 0 && !closed) await new Promise((resolve) => timers.add(setTimeout(resolve, delay)));
      // The cancellation has gone ahead, so the server would never connect it with this call.
      if (!envelopeOf(frame).messages.every(({ id }) => cancelled.has(idKey(id)))) act(frame, interventions);
      held.delete(frame);
      if (held.size === 0 && ended) link.end();
    };

    return {
      send(frame) {
        const pending = envelopeOf(frame).messages.map((message) => {
          if (message.method === "notifications/cancelled") {
            for (const cancelled of held.values())
              cancelled.add(idKey(textAt(message.bytes, ["params", "requestId"]) ?? ""));
          }
          if (message.method !== "tools/call") return undefined;
          const params = paramsOf(message);
          return guard(asString(params.name) ?? "", asObject(params.arguments));
        });
        if (pending.some((found) => found instanceof Promise || found?.delayMs)) void actLater(frame, pending);
        else act(frame, pending as (Intervention | undefined)[]);
      },
      end() {
        ended = true;
        if (held.size === 0) link.end();
      },
      close(signal) {
        stop();
        link.close(signal);
      },
      congested: (congested) => link.congested?.(congested),
    };
  };
}

function refusalBytes(message: Message, intervention: Intervention | undefined): Buffer | undefined {
  if (intervention?.refuse === undefined) return undefined;
  return resultBytes(message.id, resultFor(eraOf(paramsOf(message)), message.method, toolError(intervention.refuse)));
}
