/** What `generate` has done so far in a suite, kept so that it can go on where it stopped. */
import { z } from "zod";
import { Journal } from "../../eval/model/journal.ts";

/** What a goal has to get through, in order. */
export const PHASES = ["written", "distinct", "solved", "validated", "distilled", "kept"] as const;
export type Phase = (typeof PHASES)[number];

const id = z.string();

const entrySchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("survey"), take: z.string() }),
  z.object({
    type: z.literal("goal"),
    id,
    goal: z.string(),
    outcome: z.string(),
    model: z.string(),
    persona: z.string(),
    chain: z.array(z.string()),
  }),
  z.object({ type: z.literal("explored"), id, route: z.number(), take: z.string() }),
  z.object({
    type: z.literal("validated"),
    id,
    take: z.string(),
    model: z.string(),
    achieved: z.boolean(),
    reason: z.string(),
  }),
  /** `step` is the first that it did not get through. */
  z.object({ type: z.literal("dropped"), id, step: z.enum(PHASES), reason: z.string() }),
  z.object({ type: z.literal("kept"), id }),
]);

type Entry = z.infer<typeof entrySchema>;
export type EntryOf<Type extends Entry["type"]> = Extract<Entry, { type: Type }>;

export class Progress {
  readonly #journal: Journal<Entry>;

  constructor(path: string) {
    this.#journal = new Journal(path, entrySchema);
  }

  /** Oldest first. With `goal`, only those about it. */
  all<Type extends Entry["type"]>(type: Type, goal?: string): EntryOf<Type>[] {
    return this.#journal.entries.filter((entry): entry is EntryOf<Type> => {
      return entry.type === type && (goal === undefined || ("id" in entry && entry.id === goal));
    });
  }

  /** How a goal ended, if it has. */
  ending(goal: string): EntryOf<"dropped" | "kept"> | undefined {
    return this.all("kept", goal)[0] ?? this.all("dropped", goal)[0];
  }

  add<Added extends Entry>(entry: Added): Added {
    this.#journal.add(entry);
    return entry;
  }
}
