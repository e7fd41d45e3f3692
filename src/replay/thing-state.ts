/** One thing as a live take has left it: what the recordings show of it, with the take's own writes laid over. */
import { type JsonObject, jsonEquals } from "../base/json/json.ts";
import { isTime } from "../mcp/tools/result-fields.ts";
import { adds, changesTo, nounsOf, verbOf } from "../mcp/tools/subject.ts";
import { wordsOf } from "../mcp/tools/vocabulary.ts";
import type { Call } from "./call.ts";
import type { History } from "./history.ts";
import type { Recording } from "./recording.ts";
import { applyToRecord, type Change } from "./shaping/apply-write.ts";
import { blank, fieldName, idsOf, keyFor, recordIn } from "./shaping/records.ts";
import { existedAtStart, sightingsOf, type Thing } from "./sightings.ts";
import { successesOf } from "./successes.ts";
import type { World } from "./world.ts";
import { aimOf, idsShownBy, namesNew, takesAway, type Written } from "./written.ts";

const MAX_WRITES = 2000;

export class ThingState {
  readonly #history: History;
  readonly #server: string;
  readonly #thing: Thing;
  /** A record may name itself in several ways, as by an `id` and a `key`. */
  readonly ids: string[];
  /** The take's writes to it, from the last that brought it about or replaced it. */
  readonly writes: Written[];
  readonly origin: Written | undefined;

  constructor(history: History, server: string, thing: Thing) {
    this.#history = history;
    this.#server = server;
    this.#thing = thing;
    const written = history.written.slice(-MAX_WRITES).filter(({ call }) => call.ask.server === server);
    const isMaker = (write: Written): boolean => idsShownBy(write).some(({ value }) => value === thing.value);
    const shower = written.find(isMaker);
    const maker = shower && !existedAtStart(history.world, server, thing) ? shower : undefined;
    const shown = maker
      ? [maker.body]
      : thing.by === "path"
        ? []
        : this.#sightings()
            .slice(0, 4)
            .map(({ body }) => body);
    this.ids = [...new Set([thing.value, ...shown.flatMap((answer) => idsOf(recordIn(answer, thing.value) ?? {}))])];
    const writes = written.filter((write) => write === maker || aimOf(write.call, this.ids));
    const start = writes.findLastIndex((write) => {
      const aim = aimOf(write.call, this.ids);
      return write === maker || (aim !== undefined && namesNew(write.call, aim));
    });
    this.writes = writes.slice(Math.max(start, 0));
    this.origin = writes[start];
  }

  get isRemoved(): boolean {
    return this.writes.some(({ call }) => {
      const aim = aimOf(call, this.ids);
      return aim !== undefined && takesAway(call, aim);
    });
  }

  get exists(): boolean {
    return (
      !this.isRemoved && (this.origin !== undefined || existedAtStart(this.#history.world, this.#server, this.#thing))
    );
  }

  /** How the writes to it before a recording differ from the take's. `ids` are those of a thing that stands for it there. */
  against(recording: Recording, ids: readonly string[] = this.ids): { unmade: Written[]; extra: Written[] } {
    const recorded = writesBefore(this.#history.world, recording).filter(({ call }) => {
      const aim = aimOf(call, ids);
      return aim !== undefined && !(this.origin && namesNew(call, aim));
    });
    const own = this.writes.filter((write) => write !== this.origin);
    const parting = recorded.findIndex(({ call }, index) => call.normalKey !== own[index]?.call.normalKey);
    const common = parting === -1 ? recorded.length : parting;
    return { unmade: recorded.slice(common), extra: own.slice(common) };
  }

  /**
   * Its record today. `like` is a record of the wanted form, and `kept` says which of that one's fields are true of
   * this thing as well. `next` is a write about to be made. Undefined if a write's outcome is not known.
   */
  record(like: JsonObject, kept: (key: string) => boolean, next?: Written): JsonObject | undefined {
    const { known, since } = this.#lastKnown();
    const fields = Object.keys(like).map((key) => {
      const own = keyFor(known, key);
      return [key, own === undefined ? (kept(key) ? like[key] : blank(like[key])) : known[own]];
    });
    let record: JsonObject | undefined = Object.keys(like).length > 0 ? Object.fromEntries(fields) : known;
    for (const write of next ? [...since, next] : since) {
      const told = recordIn(write.body, this.#thing.value);
      const applied: JsonObject | undefined = record && applyToRecord(record, this.changeBy(write));
      const shared = Object.entries(told ?? {}).filter(
        ([key, value]) => value !== null && key in (applied ?? record ?? {}),
      );
      record = record && (applied ?? told) && { ...(applied ?? record), ...Object.fromEntries(shared) };
    }
    return record;
  }

  /** Whether a recording shows this field as the take has it. */
  knows(key: string): boolean {
    return keyFor(this.#lastKnown().known, key) !== undefined;
  }

  changeBy({ call, body }: Written): Change {
    const aim = aimOf(call, this.ids);
    const added = adds(call.ask.tool) ? recordIn(body) : undefined;
    return {
      tool: call.ask.tool,
      fields: aim ? changesTo(aim) : call.arguments,
      effects: effectsOf(this.#history.world, call),
      added: added && !idsOf(added).some((id) => this.ids.includes(id)) ? added : undefined,
    };
  }

  #sightings(): Recording[] {
    return sightingsOf(this.#history.world, this.#server, this.#thing);
  }

  /** The fullest record that shows no write which the take has not made, and the take's writes that it does not show. */
  #lastKnown(): { known: JsonObject; since: Written[] } {
    const { origin, writes } = this;
    if (origin) {
      const given = aimOf(origin.call, this.ids)?.holder ?? origin.call.arguments;
      return { known: { ...given, ...recordIn(origin.body, this.#thing.value) }, since: writes.slice(1) };
    }
    let best = { known: {}, since: writes };
    for (const recording of this.#sightings()) {
      const known = recordIn(recording.body, this.#thing.value) ?? {};
      if (Object.keys(known).length <= Object.keys(best.known).length) continue;
      const { unmade, extra } = this.against(recording);
      if (unmade.length === 0) best = { known, since: extra };
    }
    return best;
  }
}

/** The writes whose effects a recording shows, which includes its own. */
export function writesBefore(world: World, { take, id }: Recording): Written[] {
  const timeline = world.timeline(take);
  return timeline.slice(0, timeline.countBefore(id + 1, MAX_WRITES) ?? MAX_WRITES);
}

/** Whether one of these writes may have set a field of the thing that it was aimed at. */
export function maySet(world: World, writes: readonly Written[], key: string): boolean {
  return writes.some(({ call }) => {
    const fields = [...call.subjects.map(changesTo), effectsOf(world, call)].flatMap(Object.keys);
    return [...(adds(call.ask.tool) ? [] : fields), ...nounsOf(call.ask.tool)].map(fieldName).includes(fieldName(key));
  });
}

/** What a recorded call of this tool set without being told to, as `close_issue` sets a status. */
function effectsOf(world: World, call: Call): JsonObject {
  const { server, tool } = call.ask;
  const [example] = adds(tool) ? [] : successesOf(world, call);
  const subject = example?.call.subjects[0];
  if (!example || !subject) return {};
  const seen = sightingsOf(world, server, subject).filter(({ take }) => take === example.take);
  const at = seen.findIndex(({ id }) => id === example.id);
  const [before, after] = [seen.slice(0, at).reverse(), seen.slice(at)].map((side) => {
    // Another write in between would share the credit.
    const other = side.findIndex(({ wrote, id }) => wrote && id !== example.id);
    const near = other === -1 ? side : side.slice(0, side[0] === seen[at] ? other : other + 1);
    return near.map(({ body }) => recordIn(body, subject.value)).find(Boolean);
  });
  const stem = (verbOf(tool) ?? wordsOf(tool)[0] ?? tool).slice(0, 5).replace(/e$/, "");
  const effects = Object.entries(after ?? {}).filter(([key, value]) => {
    const isState = typeof value === "boolean" || (typeof value === "string" && !isTime(value));
    if (!isState || keyFor(changesTo(subject), key)) return false;
    const isNamedFor = [key, String(value)].some((text) => text.toLowerCase().startsWith(stem));
    return before && key in before ? !jsonEquals(before[key], value) : isNamedFor && !/^(?:upda|modif|edit)/.test(stem);
  });
  return Object.fromEntries(effects);
}
