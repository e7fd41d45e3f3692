/**
 * The choice of an answer: the table in docs/replay.md, top to bottom. It is a function of the cassette, the rules, the
 * take's history and the request, and changes none of them. Whoever serves the choice tells the history afterwards.
 */

import type { Reason } from "../mcp/wire/outcome.ts";
import { isCall, isHandshake } from "../mcp/wire/protocol.ts";
import { isFaithful } from "../mcp/wire/served.ts";
import { resultFor } from "../mcp/wire/translate.ts";
import { approximate } from "./approximate.ts";
import type { Call } from "./call.ts";
import type { Choice } from "./choice.ts";
import type { Client } from "./client.ts";
import { handshake } from "./handshake.ts";
import type { History } from "./history.ts";
import { isStanding, standingAnswer } from "./housekeeping.ts";
import { miss } from "./miss.ts";
import { rejection } from "./rejection.ts";
import { respell } from "./respelling.ts";
import { underSameHistory } from "./same-history.ts";

export interface ChoiceOptions {
  /** Serve nothing that is not faithful. */
  strict?: boolean;
  /** The request held a secret known only by its shape, which the cassette cannot tell from another of that shape. */
  uncertainSecret?: boolean;
  /** The client has named other roots than the recorded one, and a server may work in those from then on. */
  otherRoots?: boolean;
}

export function choose(history: History, call: Call, client: Client, options: ChoiceOptions = {}): Choice {
  let choice = find(history, call, client);
  if (choice?.recording && options.uncertainSecret) choice = inDoubt(choice, "secret");
  if (choice?.recording && options.otherRoots && isCall(call.ask.method)) choice = inDoubt(choice, "reply");
  if (!choice) return miss(history, call, client);
  if (options.strict && !isFaithful(choice.served)) {
    const refused = miss(history, call, client);
    const detail = "Only an approximate answer was recorded, and --strict refuses those.";
    return { ...refused, note: { ...refused.note, reasons: choice.note.reasons, detail } };
  }
  if (choice.recording) choice.note.source = choice.recording.id;
  if (choice.recording?.wrote) choice.note.wrote = true;
  return choice;
}

function inDoubt(choice: Choice, reason: Reason): Choice {
  const reasons = [...new Set([...(choice.note.reasons ?? []), reason])];
  return { ...choice, served: "approximate", note: { ...choice.note, reasons } };
}

function find(history: History, call: Call, client: Client): Choice | undefined {
  const { world } = history;
  const { method, key } = call.ask;
  if (isHandshake(method)) return handshake(world, call, client);
  const keyed = underSameHistory(history, call, client, world.withKey(key));
  if (keyed && isFaithful(keyed.served)) return keyed;
  if (method === "ping") return { served: "exact", result: resultFor(client.era, method, {}), note: {} };
  if (isStanding(method)) {
    const standing = standingAnswer(history, call, client);
    return standing && isFaithful(standing.served) ? standing : (keyed ?? standing);
  }
  const related = world.withTarget(call);
  const equivalent = underSameHistory(history, call, client, related);
  if (equivalent?.recording && isFaithful(equivalent.served)) {
    // A server checks an argument even if its value cannot change the answer.
    const refusal = call.rule.ignore && !equivalent.recording.failed ? rejection(history, call, client) : undefined;
    return (
      refusal ?? (call.rule.paths ? { ...equivalent, result: respell(world, equivalent.recording, call) } : equivalent)
    );
  }
  return keyed ?? equivalent ?? rejection(history, call, client) ?? approximate(history, call, client, related);
}
