/** These only shorten an id, and play no part in what a task demands. Scripts rely on the ids, so the list stays as it is. */
const LEFT_OUT: ReadonlySet<string> = new Set(
  `a about after all also an and any are as at be been before both but by can could did do does done each false file files
  folder for from had has have he her here him his how i if in into is it its just me more most my new no none not note now null
  of ok okay on one only or other our out please s she should so some sure than that the their them then there these they this those
  to total true up us was we were what when where which who whose why will with workdir would yes you your`.split(
    /\s+/,
  ),
);

/** An id for a task or a checkpoint, from the first words of a text. */
export function slugOf(text: string): string {
  const all = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const kept = all.filter((word) => !LEFT_OUT.has(word));
  return [...new Set(kept.length > 0 ? kept : all)].slice(0, 5).join("-").slice(0, 48).replace(/-$/, "");
}

/** Hands out ids, and numbers those that would repeat. */
export class Ids {
  readonly #counts = new Map([
    ["answer", 1],
    ["evidence", 1],
  ]);

  next(text: string): string {
    const stem = slugOf(text) || "step";
    const count = (this.#counts.get(stem) ?? 0) + 1;
    this.#counts.set(stem, count);
    return count === 1 ? stem : `${stem}.${count}`;
  }
}
