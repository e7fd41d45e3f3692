/** Finds the few calls or changes that could meet a checkpoint, so that a long task on a long log takes linear time. */

import { type Json, leavesOf } from "../../base/json/json.ts";
import { WORKDIR } from "../../mcp/wire/workdir.ts";
import { FactText, parseFact, stemOf } from "../task/facts/fact-text.ts";
import type { Matcher } from "../task/predicates.ts";

/** Keys of which whatever meets a condition offers at least one. */
export type Clue = readonly string[];

/** With no more checkpoints than this on one tool or target, trying each on everything is cheaper than an index. */
export const INDEX_ABOVE = 32;

export function cluesOfValue(value: Json | undefined): Clue[] {
  return [...leavesOf(value)].flatMap(([leaf]) => {
    if (leaf === null || typeof leaf === "boolean" || stemOf(String(leaf))) return [];
    const { tokens, keys } = parseFact(String(leaf).replace(WORKDIR, "").slice(0, 2000));
    // An instant has other spellings, and the cut may have halved the last token.
    return keys.filter((_, index) => tokens[index]?.kind !== "instant" && (tokens[index]?.end ?? 0) < 1000);
  });
}

export function cluesOfMatcher(
  { equals, facts = [], in_any_order, made_by }: Matcher,
  madeBy: (id: string) => readonly string[],
): Clue[] {
  const anyOf = (spellings: readonly string[]): Clue[] => {
    const each = spellings.map((spelling) => cluesOfValue(spelling));
    return each.length === 1
      ? (each[0] ?? [])
      : each.every((clues) => clues.length > 0)
        ? [each.flatMap((clues) => clues.at(-1) ?? [])]
        : [];
  };
  return [
    ...cluesOfValue(equals),
    ...cluesOfValue(in_any_order),
    ...facts.flatMap((fact) => anyOf([fact].flat())),
    ...(made_by === undefined ? [] : anyOf(madeBy(made_by))),
  ];
}

export class ValueIndex<Item> {
  readonly #items: readonly Item[];
  readonly #places = new Map<string, number[]>();

  constructor(items: readonly Item[], contentOf: (item: Item) => Json) {
    this.#items = items;
    for (const [place, item] of items.entries()) {
      const { keys } = new FactText(Array.from(leavesOf(contentOf(item)), ([leaf]) => leaf).join(" ;\n"));
      for (const key of keys) if (!this.#places.get(key)?.push(place)) this.#places.set(key, [place]);
    }
  }

  /** In their order, the items that offer the rarest of these clues. */
  candidates(clues: readonly Clue[]): readonly Item[] {
    const [rarest] = this.#byRarity(clues);
    return rarest ? this.#offering(rarest.clue) : this.#items;
  }

  /** A few items that come near: those that offer the rarest clues that any item does. */
  near(clues: readonly Clue[], most: number): Item[] {
    const rare = this.#byRarity(clues).filter(({ size }) => size > 0 && size <= most);
    return [...new Set([...this.#items.slice(-1), ...rare.slice(0, 4).flatMap(({ clue }) => this.#offering(clue))])];
  }

  #byRarity(clues: readonly Clue[]): { clue: Clue; size: number }[] {
    const sized = clues.map((clue) => ({
      clue,
      size: clue.reduce((sum, key) => sum + (this.#places.get(key)?.length ?? 0), 0),
    }));
    return sized.sort((a, b) => a.size - b.size);
  }

  #offering(clue: Clue): Item[] {
    const places = new Set(clue.flatMap((key) => this.#places.get(key) ?? []));
    return [...places].sort((a, b) => a - b).map((place) => this.#items[place] as Item);
  }
}
