import { createHash } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import { stringifyJson } from "../../base/json/json.ts";
import { ask, type Question } from "../model/ask.ts";
import { Journal } from "../model/journal.ts";
import type { Model } from "../model/model.ts";

const entrySchema = z.object({ key: z.string(), answer: z.unknown() });

/** A model that is never asked the same question twice about one run. */
export class CachedJudge {
  readonly model: Model;
  readonly #journal: Journal<z.infer<typeof entrySchema>>;
  readonly #answers = new Map<string, unknown>();

  constructor(model: Model, run: string) {
    this.model = model;
    this.#journal = new Journal(join(run, "judge-cache.jsonl"), entrySchema);
    for (const { key, answer } of this.#journal.entries) this.#answers.set(key, answer);
  }

  async ask<Answer>(question: Question<Answer>): Promise<Answer> {
    const asked = stringifyJson([this.model.id, question.instructions, question.data]);
    const key = createHash("sha256").update(asked).digest("hex");
    // The promise is kept, so that two attempts with one answer share a request and a grade.
    const known = this.#answers.has(key) ? question.schema.safeParse(await this.#answers.get(key)) : undefined;
    if (known?.success) return known.data;
    const pending = ask(this.model, question);
    this.#answers.set(key, pending);
    const answer = await pending;
    this.#journal.add({ key, answer });
    return answer;
  }
}
