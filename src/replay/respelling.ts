import { type Json, jsonEquals, mapStrings } from "../base/json/json.ts";
import { normalPath, pathsIn } from "../mcp/tools/arguments.ts";
import { WORKDIR } from "../mcp/wire/workdir.ts";
import type { Call } from "./call.ts";
import type { Recording } from "./recording.ts";
import { isStructural, spokenText } from "./touch.ts";
import type { World } from "./world.ts";

/** How many of a tool's recorded calls are searched for evidence. */
const MAX_EVIDENCE = 64;
const BEFORE_PATH = /^$|[\s"'`(=]/;
const AFTER_PATH = /^(?:$|[\s"'`),;:]|\.(?:\s|$))/;

/**
 * A write's acknowledgement with each path as the agent spelled it, or undefined if it needs no change. Servers repeat
 * the argument there. Longer text, such as a diff, holds content or the resolved path, and so stays as it is.
 */
export function respell(world: World, recording: Recording, call: Call): Json | undefined {
  if (!recording.wrote || call.effect !== "write") return undefined;
  const asked = pathsIn(call.arguments, call.rule);
  const swaps = [...pathsIn(recording.call.arguments, call.rule)].flatMap(([pointer, recorded]) => {
    const made = asked.get(pointer) ?? recorded;
    return made === recorded ? [] : [{ recorded, made }];
  });
  if (swaps.length === 0 || resolvesPaths(world, call)) return undefined;
  const result = mapStrings(recording.body ?? null, (text, key) => {
    if (isStructural(key, text) || text.trim().includes("\n")) return text;
    const found = swaps.flatMap((swap) => {
      const [at, again] = placesOf(text, swap.recorded);
      // A short name that stands twice may once be a word of the sentence.
      return at === undefined || again !== undefined ? [] : [{ ...swap, at }];
    });
    return found
      .sort((a, b) => b.at - a.at)
      .reduce((rest, { at, recorded, made }) => rest.slice(0, at) + made + rest.slice(at + recorded.length), text);
  });
  return jsonEquals(result, recording.body) ? undefined : result;
}

/** Whether the tool was seen to answer a relative path with the absolute one. */
function resolvesPaths(world: World, { ask, rule }: Call): boolean {
  let budget = MAX_EVIDENCE;
  for (const { call, body, wrote } of world.recordings(world.lane(ask.server, ask.method, ask.tool))) {
    if (budget-- === 0) break;
    const relative = [...pathsIn(call.arguments, rule).values()].filter((path) => !path.startsWith(WORKDIR));
    if (wrote && relative.some((path) => spokenText(body).includes(`${WORKDIR}/${normalPath(path)}`))) return true;
  }
  return false;
}

/** Where a path stands on its own, and not as a piece of a longer one. */
function placesOf(text: string, path: string): number[] {
  const places: number[] = [];
  for (let at = path ? text.indexOf(path) : -1; at !== -1; at = text.indexOf(path, at + 1)) {
    const end = at + path.length;
    if (BEFORE_PATH.test(text[at - 1] ?? "") && AFTER_PATH.test(text.slice(end, end + 2))) places.push(at);
  }
  return places;
}
