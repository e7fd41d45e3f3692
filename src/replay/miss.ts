import { canonicalJson, isObject, type Json, jsonEquals, stringifyJson, without } from "../base/json/json.ts";
import { normalPath } from "../mcp/tools/arguments.ts";
import { verbOf } from "../mcp/tools/subject.ts";
import { plainName, READ_VERBS, SELECTORS, SQL } from "../mcp/tools/vocabulary.ts";
import type { Nearest, Note, Reason } from "../mcp/wire/outcome.ts";
import { ERROR } from "../mcp/wire/protocol.ts";
import type { Call } from "./call.ts";
import type { Choice } from "./choice.ts";
import { type Client, fitOf } from "./client.ts";
import type { History } from "./history.ts";
import type { Recording } from "./recording.ts";
import { spokenText } from "./touch.ts";
import type { Candidates, World } from "./world.ts";

const MAX_COMPARED = 200;
const SHOWN_CHARACTERS = 80;
const ASKING_NAME = /prompt|input|request|task|text/i;
/** Several words, and no question mark at the end. */
const STATEMENT = /^(?!.*\?\s*$)(?:\P{L}*\p{L}+\P{L}){5}/su;

export interface Difference {
  path: string;
  recorded: Json | undefined;
  asked: Json | undefined;
}

const UNPLAYABLE: Partial<Record<Reason, string>> = {
  era: "It was recorded in the other protocol era, and uses a feature that does not translate.",
  capability: "It was recorded with a client of other capabilities.",
  reply: "It was recorded with another reply to the server's request.",
};

/** The agent learns only that there is no answer. The log gets the nearest recording and how it differs. */
export function miss(history: History, call: Call, client: Client): Choice {
  const note = explain(history, call, client);
  if (isRemark(history.world, call)) note.remark = true;
  const what = call.ask.tool ? "call" : "request";
  const effect = call.effect === "read" ? "" : " It was not carried out, and nothing was changed.";
  const era = note.reasons?.includes("era") ? ` ${UNPLAYABLE.era}` : "";
  const text = `No recorded answer is available for this ${what}.${effect}${era}`;
  return { served: "miss", text, code: ERROR.miss, note };
}

/** Its arguments are all statements, under no name that asks, and no recording of its tool says more than a few words. */
function isRemark(world: World, { ask, effect, arguments: args }: Call): boolean {
  const isStatement = ([name, value]: [string, Json | undefined]): boolean =>
    typeof value === "string" &&
    !ASKING_NAME.test(name) &&
    !SELECTORS.has(plainName(name)) &&
    !SQL.test(value) &&
    STATEMENT.test(value.slice(-400));
  const given = Object.entries(args);
  if (
    effect !== "read" ||
    !ask.tool ||
    given.length === 0 ||
    !given.every(isStatement) ||
    READ_VERBS.has(verbOf(ask.tool) ?? "")
  )
    return false;
  const answers = first(world, world.lane(ask.server, ask.method, ask.tool)).filter(({ failed }) => !failed);
  return answers.every(({ body }) => /^\D{0,40}$/.test(spokenText(body)));
}

function explain(history: History, call: Call, client: Client): Note {
  const { world } = history;
  const same = first(world, world.withKey(call.ask.key)).filter((recording) => recording.call.ask.key === call.ask.key);
  const closest = same.find(({ answer }) => answer) ?? same[0];
  if (!closest) return unrecorded(world, call);
  const nearest = nearestOf(world, closest);
  const because = (reason: Reason, detail: string): Note => ({ reasons: [reason], detail, nearest });
  if (!closest.answer) return because("unanswered", "It was recorded, but the server never answered it.");
  const fit = fitOf(closest, client);
  if (fit !== "full" && fit !== "approximate") return because(fit, UNPLAYABLE[fit] ?? "");
  const made = history.writes.filter((write) => write.ask.key === call.ask.key).length;
  const recorded = same.filter(({ take, wrote }) => take === closest.take && wrote).length;
  if (recorded > 0 && made >= recorded) {
    return because(
      "used-up",
      `This write was recorded ${recorded} time${recorded === 1 ? "" : "s"}, this is call ${made + 1}.`,
    );
  }
  const detail = `It was recorded after other writes than the ${history.writes.length} that this take has made, and they bear on its answer.`;
  return because("history", detail);
}

function unrecorded(world: World, call: Call): Note {
  const { server, method, tool } = call.ask;
  const sharing = Object.entries(tool ? call.arguments : {}).flatMap(([name, value]) => {
    return first(world, world.rank(world.lookup.withArgument(server, tool, name, value) ?? new Map()));
  });
  let best: { recording: Recording; differences: Difference[]; distance: number } | undefined;
  for (const recording of [
    ...first(world, world.withTarget(call)),
    ...sharing,
    ...first(world, world.lane(server, method, tool)),
  ]) {
    const differences = [
      ...differencesOf(without(recording.call.ask.params, "_meta"), without(call.ask.params, "_meta"), ""),
    ];
    const unlike = differences.reduce((sum, difference) => sum + unlikeness(difference), 0);
    const distance = recording.call.targetKey === call.targetKey ? 0 : unlike;
    if (!best || distance < best.distance) best = { recording, differences, distance };
  }
  const [difference] = best?.differences ?? [];
  if (!best || !difference)
    return { reasons: ["unrecorded"], detail: `No ${tool ? `call of ${tool}` : method} was recorded.` };
  const from = Math.max(0, sharedStart(difference) - SHOWN_CHARACTERS / 2);
  const { path, recorded, asked } = difference;
  const nearest = {
    ...nearestOf(world, best.recording),
    path,
    recorded: shorten(recorded, from),
    asked: shorten(asked, from),
  };
  const more = best.differences.length > 1 ? ` and in ${best.differences.length - 1} more` : "";
  const sameTarget = best.distance === 0 ? ", and cannot stand in under this history" : "";
  return {
    reasons: [sameTarget ? "history" : "unrecorded"],
    detail: `The nearest recording differs in ${path}${more}${sameTarget}.`,
    nearest,
  };
}

function first(world: World, candidates: readonly Candidates[]): Recording[] {
  const recordings: Recording[] = [];
  for (const recording of world.recordings(candidates)) if (recordings.push(recording) === MAX_COMPARED) break;
  return recordings;
}

function nearestOf(world: World, { take, id, call }: Recording): Nearest {
  return { take: world.take(take)?.name ?? "", exchange: id, tool: call.ask.tool || undefined };
}

export function* differencesOf(
  recorded: Json | undefined,
  asked: Json | undefined,
  path: string,
): Generator<Difference> {
  if (isObject(recorded) && isObject(asked)) {
    for (const name of [...new Set([...Object.keys(asked), ...Object.keys(recorded)])].sort()) {
      const own = (object: typeof asked): Json | undefined => (Object.hasOwn(object, name) ? object[name] : undefined);
      yield* differencesOf(own(recorded), own(asked), path ? `${path}.${name}` : name);
    }
  } else if (Array.isArray(recorded) && Array.isArray(asked)) {
    for (let index = 0; index < Math.max(recorded.length, asked.length); index++) {
      yield* differencesOf(recorded[index], asked[index], `${path}[${index}]`);
    }
  } else if (!jsonEquals(recorded, asked)) yield { path, recorded, asked };
}

/** From 1 to 2, by the share of two values that lies between their common start and end. Two spellings of a path give 1. */
function unlikeness(difference: Difference): number {
  const { recorded, asked } = difference;
  if (typeof recorded === "string" && typeof asked === "string" && normalPath(recorded) === normalPath(asked)) return 1;
  const [a, b] = [canonicalJson(recorded), canonicalJson(asked)];
  const start = sharedStart(difference);
  let end = 0;
  while (end < Math.min(a.length, b.length) - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  return 2 - (2 * (start + end)) / (a.length + b.length);
}

function sharedStart({ recorded, asked }: Difference): number {
  const [a, b] = [canonicalJson(recorded), canonicalJson(asked)];
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** The stretch of a value in which it differs from the other. */
function shorten(value: Json | undefined, from: number): string {
  if (value === undefined) return "(absent)";
  const text = stringifyJson(value);
  if (text.length <= SHOWN_CHARACTERS) return text;
  return `${from > 0 ? "…" : ""}${text.slice(from, from + SHOWN_CHARACTERS)}${from + SHOWN_CHARACTERS < text.length ? "…" : ""}`;
}
