import { z } from "zod";
import { filledText, json, jsonObject, optional, text } from "./fields.ts";

/** Every text holds the empty one. A newline or a space is a value like any other. */
const needle = text.refine((value) => value !== "", "must not be empty");

/** A value that a text must hold, or a list of its spellings of which one will do. */
export const factSchema = z.union([filledText, z.array(filledText).min(1)]);

const plainParts = {
  equals: json.optional(),
  starts_with: optional(text),
  contains: optional(text),
  contains_all: optional(z.array(needle).min(1)),
  other_than: optional(z.array(json).min(1)).describe("Holds for any value but these"),
  regex: optional(text).describe("In Python's syntax; it may match anywhere"),
};

const EMPTY = "would match anything. Give equals, starts_with, contains, contains_all, other_than or regex";

/** DynamicMCPBench writes all four of its parts, and with four nulls asks only that the argument be given. */
function saysSomething(matcher: object): boolean {
  return Object.keys(matcher).length >= 4 || Object.values(matcher).some((part) => (part ?? null) !== null);
}

export const matcherSchema = z
  .strictObject({
    ...plainParts,
    facts: optional(z.array(factSchema)).describe("Free text that holds these facts. With none, any text will do"),
    contains_none: optional(z.array(needle).min(1)).describe("It holds none of these, by value and as whole words"),
    in_any_order: optional(z.array(json)).describe("A list of just these items"),
    made_by: optional(filledText).describe("It is, or mentions, a value that the server made for this checkpoint"),
  })
  .refine(saysSomething, EMPTY);

/** Conditions by argument, as a config's rules write them. `a.b` is a field of a map, and `a[]` some item of a list. */
export const matchersSchema = z.record(z.string(), z.strictObject(plainParts).refine(saysSomething, EMPTY));

export const argPredicateSchema = z.strictObject({
  must_include: optional(jsonObject).describe("Arguments that must equal these values"),
  must_match: optional(z.record(z.string(), matcherSchema)).describe("Conditions on arguments, all of which must hold"),
  nothing_else: optional(z.boolean()).describe("Arguments that are not named here must stay out"),
});

const valueParts = {
  contains_any: optional(z.array(needle)),
  contains_all: optional(z.array(needle)),
  regex: optional(text).describe("In Python's syntax; it may match anywhere"),
};

export const valuePredicateSchema = z.strictObject(valueParts);
export const probePredicateSchema = z.strictObject({ ...valueParts, contains_none: optional(z.array(needle)) });

/** An `equals` of null is absent, as DynamicMCPBench writes it; `must_include` can ask for a null. */
export type Matcher = z.output<typeof matcherSchema>;
export type Fact = z.output<typeof factSchema>;
export type ArgPredicate = z.output<typeof argPredicateSchema>;
export type ValuePredicate = z.output<typeof valuePredicateSchema>;
