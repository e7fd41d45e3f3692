/**
 * The choice of an answer: the table in docs/replay.md, top to bottom. It is a function of the cassette, the rules, the
 * take's history and the request, and changes none of them. Whoever serves the choice tells the history afterwards.
 */

import type { Reason } from "../mcp/wire/outcome.ts";
import { isCall, isHandshake } from "../mcp/wire/protocol.ts";
import { isFaithful } from "../mcp/wire/served.ts";
import { resultFor } from "../mcp/wire/translate.ts";
import { withoutAddingFlag } from "./adding-flag.ts";
import { approximate } from "./approximate.ts";
import { assume } from "./assume.ts";
import { batchRead } from "./batch-read.ts";
import type { Call } from "./call.ts";
import type { Choice } from "./choice.ts";
import type { Client } from "./client.ts";
import { canWiden, ruleToServe } from "./cure-trial.ts";
import { UNREPEATED } from "./doubts.ts";
import { handshake } from "./handshake.ts";
import type { History } from "./history.ts";
import { isStanding, standingAnswer } from "./housekeeping.ts";
import { miss } from "./miss.ts";
import { readBack } from "./read-back.ts";
import { rejection } from "./rejection.ts";
import { respell } from "./respelling.ts";
import { underOtherValues, underSameHistory } from "./same-history.ts";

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
  if (!choice) return unrecorded(history, call, client, options);
  // An agent cannot work without its tools, and the server has announced no change in them.
  const isNeeded = call.ask.method === "tools/list" && String(choice.note.reasons) === "session";
  if (options.strict && !isFaithful(choice.served) && !isNeeded) {
    const refused = missed(history, call, client);
    const detail = "Only an approximate answer was recorded, and --strict refuses those.";
    return { ...refused, note: { ...refused.note, reasons: choice.note.reasons, detail } };
  }
  if (!isFaithful(choice.served) && isCall(call.ask.method))
    choice.note.cure = {
      widen: !choice.note.reasons?.some((reason) => UNREPEATED.has(reason)) && canWiden(history, call),
    };
  if (call.effect !== "read" && choice.recording?.failed) choice.note.queued = true;
  if (choice.recording) choice.note.source = choice.recording.id;
  if (choice.recording?.wrote) choice.note.wrote = true;
  return choice;
}

/** What is left for a call that no recording answers: to assume its outcome, or a miss. */
function unrecorded(history: History, call: Call, client: Client, { strict }: ChoiceOptions): Choice {
  const { assumeWrites } = history.world.rules;
  const isRead = call.effect === "read";
  const guess =
    strict || !call.ask.tool
      ? undefined
      : isRead
        ? assumeWrites && readBack(history, call, client)
        : assume(history, call, client);
  if (guess && typeof guess === "object" && assumeWrites)
    return { ...guess, note: { ...guess.note, cure: { widen: canWiden(history, call) } } };
  const choice = missed(history, call, client);
  const { note } = choice;
  if (typeof guess === "string" && assumeWrites) note.detail = `${note.detail} It was not assumed: ${guess}.`;
  if (typeof guess === "object" && note.cure) note.cure.assume = true;
  return choice;
}

function missed(history: History, call: Call, client: Client): Choice {
  const choice = miss(history, call, client);
  const nearest = choice.note.nearest && history.world.recording(choice.note.nearest.exchange);
  const rule = nearest && ruleToServe(call, nearest, (other) => find(history, other, client));
  choice.note.cure = { ...(rule && { rule }), widen: canWiden(history, call) };
  return choice;
}

function inDoubt(choice: Choice, reason: Reason): Choice {
  const reasons = [...new Set([...(choice.note.reasons ?? []), reason])];
  return { ...choice, served: "approximate", note: { ...choice.note, reasons, untouched: undefined } };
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
      refusal ??
      (call.rule.paths
        ? { ...equivalent, result: equivalent.result ?? respell(world, equivalent.recording, call) }
        : equivalent)
    );
  }
  const doubted = keyed ?? equivalent;
  const certain =
    underOtherValues(history, call, client) ??
    (doubted && !doubted.note.reasons?.includes("schema") ? undefined : rejection(history, call, client));
  const again = (other: Call): Choice | undefined => find(history, other, client);
  return (
    certain ??
    doubted ??
    approximate(history, call, client, related) ??
    batchRead(call, client, again) ??
    withoutAddingFlag(world, call, again)
  );
}
