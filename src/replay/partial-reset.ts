/**
 * A sandbox that resets only some of its config's servers says which in the name of its world. On the others, a take
 * starts where the one before it left off, so two takes of that world started alike only if no take wrote in between.
 */
import { isRefreshed, isSupplement } from "../cassette/origin.ts";
import type { Take } from "../cassette/records.ts";

const PARTIAL_WORLD = /^sandbox-[0-9a-f]{12}-[0-9a-f]{12}-0((?:[0-9a-f]{6})*)(?:-|$)/;

/** What follows the two hashes in the name of such a world. Part of the file format. */
export function resetSuffix(reset: readonly string[]): string {
  return `-0${reset.map(tagOf).sort().join("")}`;
}

/** Whether a world's name says that one of these servers is not reset. */
export function leavesUnreset(world: string, servers: readonly string[]): boolean {
  const tags = PARTIAL_WORLD.exec(world)?.[1];
  const reset: readonly string[] = tags?.match(/.{6}/g) ?? [];
  return tags !== undefined && servers.some((server) => !reset.includes(tagOf(server)));
}

/** Whether a world's name says that a sandbox resets all of these servers. */
export function isResetIn(world: string, servers: readonly string[]): boolean {
  return world.startsWith("sandbox-") && !leavesUnreset(world, servers);
}

/** The top 24 bits of FNV-1a. */
function tagOf(server: string): string {
  let hash = 0x811c9dc5;
  for (const character of server) hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  return (hash >>> 8).toString(16).padStart(6, "0");
}

export interface RecordedTakes {
  take(id: number): Take | undefined;
  wrote(id: number): boolean;
}

/** The takes that found a server which nothing resets as one take found it. They are read only as far as someone asks. */
export class Stretch {
  readonly #from: Take;
  readonly #takes: RecordedTakes;
  /** No take between these two has written, `from` aside. */
  #before: number;
  #after: number;

  constructor(from: Take, takes: RecordedTakes) {
    this.#from = from;
    this.#takes = takes;
    this.#before = from.id - 1;
    this.#after = from.id + 1;
  }

  includes(id: number): boolean {
    const from = this.#from;
    if (id === from.id) return true;
    if (id < from.id) {
      while (this.#before >= id && !this.#changed(this.#before)) this.#before--;
      // `refresh` asks every take again after all their writes.
      return this.#before < id && !(isRefreshed(from) && this.#changed(from.id));
    }
    while (this.#after < id && !this.#changed(this.#after)) this.#after++;
    return this.#after >= id && (!this.#changed(from.id) || (this.#isVisit(id) && this.#takes.wrote(id)));
  }

  #changed(id: number): boolean {
    return !this.#isVisit(id) && this.#takes.wrote(id);
  }

  /** `widen` and `extend` send such a server no write. They only copy those of the take that they start from. */
  #isVisit(id: number): boolean {
    return isSupplement(this.#takes.take(id));
  }
}
