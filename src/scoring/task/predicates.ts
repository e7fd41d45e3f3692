import { z } from "zod";
import { json, jsonObject, optional, text } from "./fields.ts";

/** Every text holds the empty one. A newline or a space is a value like any other. */
const needle = text.refine((value) => value !== "", "must not be empty");

export const matcherSchema = z
  .strictObject({
    equals: json.optional(),
    starts_with: optional(text),
    contains: optional(text),
    contains_all: optional(z.array(needle).min(1)),
    other_than: optional(z.array(json).min(1)).describe("Holds for any value but these"),
    regex: optional(text).describe("In Python's syntax; it may match anywhere"),
  })
  .refine(
    // DynamicMCPBench writes all four of its parts, and with four nulls asks only that the argument be given.
    (matcher) => Object.keys(matcher).length >= 4 || Object.values(matcher).some((part) => (part ?? null) !== null),
    "would match anything. Give equals, starts_with, contains, contains_all, other_than or regex",
  );

/** Conditions by argument. `a.b` is a field of a map, and `a[]` some item of a list. */
export const matchersSchema = z.record(z.string(), matcherSchema);

export const argPredicateSchema = z.strictObject({
  must_include: optional(jsonObject).describe("Arguments that must equal these values"),
  must_match: optional(matchersSchema).describe("Conditions on arguments, all of which must hold"),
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
export type ArgPredicate = z.output<typeof argPredicateSchema>;
export type ValuePredicate = z.output<typeof valuePredicateSchema>;
