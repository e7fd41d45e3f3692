import { createHash } from "node:crypto";

/** A number in [0, 1) that depends on its words alone, so no choice changes with the order of work or the shard. */
export function draw(...words: (string | number)[]): number {
  return createHash("sha256").update(JSON.stringify(words)).digest().readUIntBE(0, 6) / 2 ** 48;
}

export function shuffled<Item>(items: readonly Item[], seed: string, nameOf: (item: Item) => string): Item[] {
  const placed = items.map((item) => ({ item, place: draw(seed, nameOf(item)) }));
  return placed.sort((a, b) => a.place - b.place).map(({ item }) => item);
}
