import { compareRanks, type Rank } from "../base/rank.ts";
import { MODE } from "../mcp/tools/vocabulary.ts";
import { needsInput } from "../mcp/wire/protocol.ts";
import type { Call } from "./call.ts";
import type { Recording } from "./recording.ts";
import type { World } from "./world.ts";

const MAX_READ = 200;
const MAX_KEPT = 16;

const cache = new WeakMap<Call, { world: World; found: Recording[] }>();

/** Recorded successes of a call's tool, the most like it first: by its target, its subject, then its arguments' names. */
export function successesOf(world: World, call: Call): Recording[] {
  const known = cache.get(call);
  if (known?.world === world) return known.found;
  const { server, method, tool } = call.ask;
  const names = Object.keys(call.arguments);
  const ranked: { recording: Recording; rank: Rank }[] = [];
  let budget = MAX_READ;
  for (const recording of world.recordings([...world.withTarget(call), ...world.lane(server, method, tool)])) {
    if (budget-- === 0) break;
    const other = recording.call;
    if (recording.failed || needsInput(recording.body) || other.effect !== call.effect) continue;
    const unshared =
      new Set([...names, ...Object.keys(other.arguments)]).size * 2 -
      names.length -
      Object.keys(other.arguments).length;
    // One tool may do the work of several, each with its own kind of answer.
    const isOtherMode = names.some((name) => MODE.test(name) && other.normal[name] !== call.normal[name]);
    const differences = [other.targetKey !== call.targetKey, other.subjects[0]?.value !== call.subjects[0]?.value];
    if (!isOtherMode)
      ranked.push({ recording, rank: [Number(!world.isNative(recording.take)), ...differences.map(Number), unshared] });
  }
  const found = ranked
    .sort((a, b) => compareRanks(a.rank, b.rank))
    .slice(0, MAX_KEPT)
    .map(({ recording }) => recording);
  cache.set(call, { world, found });
  return found;
}
