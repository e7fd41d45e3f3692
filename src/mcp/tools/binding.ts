import type { Json } from "../../base/json/json.ts";
import { kindOfField, type MadeValue, nameOfMade, PIECES } from "./made-values.ts";
import { fieldsOf, isUnder } from "./result-fields.ts";
import { Swaps } from "./swaps.ts";
import { plainName, QUALIFIER } from "./vocabulary.ts";

export type Made = Omit<MadeValue, "call">;

/** Pairs the values that one run of some calls made with those that another run made in their place. */
export class Binding {
  readonly #forward = new Swaps();
  readonly #backward = new Swaps();

  get isEmpty(): boolean {
    return this.#forward.size === 0;
  }

  /** `made` is what a call made in the first run, and `result` its answer in the second. */
  learn(made: readonly Made[], result: Json | undefined): void {
    if (made.length === 0) return;
    const fields = new Map(fieldsOf(result).map(({ path, value }) => [path, value]));
    for (const { value, path, name, kind } of made) {
      const [, whole = "", piece] = /^(.*)\/(\d+)$/.exec(path) ?? [];
      const found = fields.get(path) ?? (piece && String(fields.get(whole) ?? "").split(PIECES)[Number(piece)]);
      const other = String(found ?? "");
      if (other === "" || other === value) continue;
      this.#forward.add(value, { to: other, name, isId: kind === "id" });
      this.#backward.add(other, { to: value, name, isId: kind === "id" });
    }
  }

  /** Something of the first run, as the second would have it. */
  forward(value: Json): Json {
    return this.#forward.in(value);
  }

  backward(value: Json): Json {
    return this.#backward.in(value);
  }
}

interface Circumstances {
  tool: string;
  volatile?: readonly string[];
  /** Both answers were given in one state, so that a word which differs is an invention too. */
  alike?: boolean;
}

/** The values of one answer that the server made, as another answer to the same call shows. */
export function madeByComparison(
  first: Json | undefined,
  second: Json | undefined,
  { tool, volatile, alike }: Circumstances,
): Made[] {
  const others = new Map(fieldsOf(second).map((field) => [field.path, field]));
  return fieldsOf(first).flatMap((field): Made[] => {
    const { path, name } = field;
    const [value, other] = [String(field.value), others.get(path)];
    if (!other || field.value === null || String(other.value) === value) return [];
    const kind = kindOfField(field, tool);
    const isWord = alike && typeof field.value === "string" && value.length >= 6 && !QUALIFIER.test(plainName(name));
    if (!(kind && kind === kindOfField(other, tool)) && !isWord && !isUnder(path, volatile)) return [];
    const theirs = String(other.value).split(PIECES);
    const pieces = kind === "id" && theirs.length > 1 ? value.split(PIECES) : [];
    const made = { value, path, name: nameOfMade(field, tool), kind: kind ?? "id" };
    return [
      made,
      ...pieces.flatMap((piece, at) => (piece === theirs[at] ? [] : { ...made, value: piece, path: `${path}/${at}` })),
    ];
  });
}
