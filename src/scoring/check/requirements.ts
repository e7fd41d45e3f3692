import type { ValuePredicate } from "../task/predicates.ts";
import { regexOf } from "../task/regex/regex.ts";
import { every, some } from "../task/truth.ts";
import { type Search, searchByRegex, searchFor } from "../task/wording.ts";

/** One thing that a value predicate asks of a text. Any one of its searches will do. */
export interface Requirement {
  /** Completes "a result holds ...". */
  name: string;
  searches: Search[];
  /** If it asks for a pattern, which many values may fit. */
  regex?: string;
}

const prepared = {
  fair: new WeakMap<ValuePredicate, Requirement[]>(),
  paper: new WeakMap<ValuePredicate, Requirement[]>(),
};

/** Fair scoring lets each part come from another result. The paper's asks for all of them in one. */
export function requirementsOf(predicate: ValuePredicate, fair: boolean): Requirement[] {
  const known = fair ? prepared.fair : prepared.paper;
  let requirements = known.get(predicate);
  if (!requirements) {
    const parts = partsOf(predicate, fair);
    const whole: Search = (wording) => every(parts, ({ searches }) => some(searches, (search) => search(wording)));
    requirements =
      fair || parts.length < 2 ? parts : [{ name: parts.map(({ name }) => name).join(" with "), searches: [whole] }];
    known.set(predicate, requirements);
  }
  return requirements;
}

function partsOf({ contains_any = [], contains_all = [], regex }: ValuePredicate, fair: boolean): Requirement[] {
  const literal = (value: string): Search => (fair ? searchFor(value) : ({ raw }) => raw.includes(value));
  const choices = [contains_any, ...contains_all.map((value) => [value])].filter((values) => values.length > 0);
  const parts = choices.map((values) => ({
    name: values.map((value) => JSON.stringify(value)).join(" or "),
    searches: values.map(literal),
  }));
  if (!regex) return parts;
  const search: Search = fair ? searchByRegex(regex) : ({ raw }) => regexOf(regex).search(raw) === true;
  return [...parts, { name: `a match of /${regex}/`, searches: [search], regex }];
}
