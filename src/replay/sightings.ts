/** Where a world's recordings show a thing, and so whether it was there when a take began. */

import { asArray, asObject } from "../base/json/json.ts";
import { Memo } from "../base/memo.ts";
import { splitPath } from "../mcp/tools/arguments.ts";
import { isShort, kindOfField } from "../mcp/tools/made-values.ts";
import { fieldsOf } from "../mcp/tools/result-fields.ts";
import { isSameThing, type Naming } from "../mcp/tools/subject.ts";
import type { Recording } from "./recording.ts";
import { indexOfWhole, spokenText } from "./touch.ts";
import type { World } from "./world.ts";
import { namesNew } from "./written.ts";

export type Thing = Pick<Naming, "value" | "by">;

/** How many recordings are read in search of one thing, beyond those that the index gives. */
const MAX_READ = 3000;
const MAX_FOUND = 48;

const cache = new WeakMap<World, Memo<string, number[]>>();

/** The successful calls of this world that name or show a thing: take by take, each take's in order. */
export function sightingsOf(world: World, server: string, thing: Thing): Recording[] {
  const memo = cache.get(world) ?? new Memo<string, number[]>(256);
  cache.set(world, memo);
  const ids = memo.get(`${server}\n${thing.by}\n${thing.value}`, () => search(world, server, thing));
  return ids.flatMap((id) => world.recording(id) ?? []);
}

/** A take must show it before any write of its own could have brought it about. */
export function existedAtStart(world: World, server: string, thing: Thing): boolean {
  const sightings = sightingsOf(world, server, thing);
  return sightings.some(({ take, call, wrote }, index) => {
    if (sightings[index - 1]?.take === take) return false;
    const naming = call.namings.find(({ value }) => isSameThing(thing, value));
    return !wrote || (naming !== undefined && !namesNew(call, naming));
  });
}

function search(world: World, server: string, thing: Thing): number[] {
  const stem = thing.by === "path" ? splitPath(thing.value)[1] : thing.value;
  // JSON may escape any other character, in more ways than one.
  const needle = stem.match(/[\w .-]+/g)?.sort((a, b) => b.length - a.length)[0] ?? "";
  const found: number[] = [];
  let budget = MAX_READ;
  for (const ids of callsByTake(world, server, thing.value)) {
    for (const id of ids) {
      if (budget-- === 0 || found.length === MAX_FOUND) return found;
      const recording = world.recording(id);
      const mayShow = recording?.answer?.bytes.includes(needle) || recording?.call.ask.key.includes(needle);
      if (recording && mayShow && !recording.failed && shows(recording, thing, stem)) found.push(id);
    }
  }
  return found;
}

/** The tool calls of each take of the world. After the take being served come those that name the value. */
function callsByTake(world: World, server: string, value: string): number[][] {
  const byTake = new Map<number, number[]>();
  const naming = new Set<number>();
  for (const { definition } of world.catalog(server).all()) {
    const tool = String(definition.name);
    for (const [take, ids] of world.lookup.inLane(server, "tools/call", tool)) {
      byTake.set(take, (byTake.get(take) ?? []).concat(ids));
    }
    for (const name of asArray(asObject(definition.inputSchema).required)) {
      for (const [take] of world.lookup.withArgument(server, tool, String(name), value) ?? []) naming.add(take);
    }
  }
  // `widen` files its answers in a new world if it cannot confirm the old one, but the things in them are the same.
  const isAround = (take: number): boolean =>
    world.from !== undefined && world.take(take)?.meta.from === world.from.name;
  const isNear = (take: number): number => Number(take === world.from?.id || naming.has(take));
  return world
    .rank(byTake)
    .filter(({ take, native }) => native || isAround(take))
    .sort((a, b) => isNear(b.take) - isNear(a.take))
    .map(({ ids }) => ids.toSorted((a, b) => a - b));
}

function shows({ call, body }: Recording, thing: Thing, stem: string): boolean {
  const { value, by } = thing;
  const spoken = spokenText(body);
  const isShown = (text: string): boolean => indexOfWhole(spoken, text) !== -1;
  if (by === "path") {
    const paths = call.namings.filter((naming) => naming.by === "path").map((naming) => naming.value);
    const parent = { by, value: splitPath(value)[0] };
    if (paths.some((path) => isSameThing(thing, path) || `/${path}`.includes(`/${value}/`))) return true;
    return isShown(value) || (isShown(stem) && paths.some((path) => isSameThing(parent, path)));
  }
  // A read may answer that it found nothing, and not call that an error.
  const isNamed = call.namings.some((naming) => naming.value === value);
  if (isNamed && (call.effect !== "read" || spoken.length > 2 * value.length + 64)) return true;
  if (isNamed && /not found|no such|does ?n.t exist/i.test(spoken)) return false;
  if (!isShort(value)) return isShown(value);
  return fieldsOf(body).some(
    (field) => String(field.value) === value && (field.inProse || kindOfField(field, call.ask.tool)),
  );
}
