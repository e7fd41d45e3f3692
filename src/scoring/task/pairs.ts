/** Which figure of a closing line belongs to which name, as in "north 120, south 455". */

import { FactText } from "./facts/fact-text.ts";

export type Pair = readonly [label: string, figure: string];

export function clausesOf(line: string): FactText[] {
  return line.split(/[;|、]|,(?!\d)| and /).map((clause) => new FactText(clause));
}

/** The first pair whose label stands with another pair's figure. Only a line with a clause for each label can show one. */
export function misplacedIn(line: string, pairs: readonly Pair[]): Pair | undefined {
  const clauses = pairs.length > 1 ? clausesOf(line) : [];
  const own = pairs.map(([label]) =>
    clauses.filter(
      (clause) =>
        pairs.every(([other]) => clause.holds(other) === (other === label)) &&
        pairs.some(([, figure]) => clause.holds(figure)),
    ),
  );
  if (own.some(({ length }) => length === 0)) return undefined;
  return pairs.find(([, figure], at) => !own[at]?.some((clause) => clause.holds(figure)));
}
