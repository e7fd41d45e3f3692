import { didYouMean } from "../../base/document/likely.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { draw } from "../../base/seeded.ts";
import { CATEGORIES, PERSONAS } from "./categories.ts";
import { type Sketch, sketchOf } from "./chains.ts";
import type { KnownTool } from "./known-tools.ts";

/** A goal that is yet to be written. Its id is that of the task which it may become. */
export interface Slot extends Sketch {
  id: string;
  category: string;
  brief: string;
  persona: string;
}

export interface SlotPlan {
  slots: Slot[];
  /** A sentence for each category that these servers cannot serve. */
  skipped: string[];
}

export function checkCategories(names: readonly string[] = Object.keys(CATEGORIES)): readonly string[] {
  const known = Object.keys(CATEGORIES);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return [...new Set(names)];
  const hint = didYouMean(unknown, known) || ` They are: ${known.join(", ")}.`;
  throw new RepriseError("usage", `There is no category "${unknown}".${hint}`);
}

/** The categories take turns, so asking for more goals later only adds to the list. */
export function planSlots(
  names: readonly string[],
  tools: readonly KnownTool[],
  count: number,
  seed: string,
): SlotPlan {
  const slotOf = (name: string, number: number): Slot | undefined => {
    const category = CATEGORIES[name];
    const id = `${name.replaceAll("_", "-")}-${number}`;
    const sketch = category && sketchOf(category, tools, `${seed} ${id}`);
    const persona = PERSONAS[Math.floor(draw(seed, id) * PERSONAS.length)] ?? "";
    return sketch && { ...sketch, id, category: name, brief: category.brief, persona };
  };
  const usable = names.filter((name) => slotOf(name, 1));
  const skipped = names
    .filter((name) => !usable.includes(name))
    .map((name) => `${name} needs ${CATEGORIES[name]?.needs}.`);
  if (usable.length === 0)
    throw new RepriseError("no-category", `These servers suit no category: ${skipped.join(" ")}`);
  const slots = Array.from({ length: count }).flatMap((_, index) => {
    return slotOf(usable[index % usable.length] ?? "", Math.floor(index / usable.length) + 1) ?? [];
  });
  return { slots, skipped };
}
