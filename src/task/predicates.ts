import { z } from "zod";
import { filledText, json, jsonObject, optional, text } from "./fields.ts";

export const matcherSchema = z
  .strictObject({
    equals: json.optional(),
    starts_with: optional(text),
    contains: optional(text),
    contains_all: optional(z.array(filledText).min(1)),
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
  contains_any: optional(z.array(filledText)),
  contains_all: optional(z.array(filledText)),
  regex: optional(text).describe("In Python's syntax; it may match anywhere"),
};

export const valuePredicateSchema = z.strictObject(valueParts);
export const probePredicateSchema = z.strictObject({ ...valueParts, contains_none: optional(z.array(filledText)) });

/** An `equals` of null is absent, as DynamicMCPBench writes it; `must_include` can ask for a null. */
export type Matcher = z.output<typeof matcherSchema>;
export type ArgPredicate = z.output<typeof argPredicateSchema>;
export type ValuePredicate = z.output<typeof valuePredicateSchema>;
export type ProbePredicate = z.output<typeof probePredicateSchema>;
