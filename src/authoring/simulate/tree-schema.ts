/** The schema from which a context tree is generated: `simulators/SERVER.schema.yaml`. */
import { z } from "zod";
import { filledText, json } from "../../scoring/task/fields.ts";

const isOrdered = ([low, high]: readonly [number, number]): boolean => low <= high;
const ORDERED = "must give the lower bound first";
const rangeOf = (bound: z.ZodType<number>) => z.tuple([bound, bound]).refine(isOrdered, ORDERED);
const amount = z.int().min(0).max(100_000);
const count = z.union([amount, rangeOf(amount)]);
const moment = z
  .string()
  .regex(/^\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-]\d\d:\d\d))?$/, "must be like 2026-03-01 or 2026-03-01T09:00:00Z")
  .transform(Date.parse)
  .refine((time) => !Number.isNaN(time), "is no real date");

const SOURCES = ["enum", "integer", "date", "time", "pattern", "written", "sampled", "reference"] as const;

const fieldSchema = z
  .strictObject({
    enum: z.array(json).min(1).optional(),
    integer: rangeOf(z.int()).optional(),
    date: rangeOf(moment).optional(),
    time: rangeOf(moment).optional(),
    pattern: filledText.optional(),
    written: filledText.optional(),
    sampled: z
      .string()
      .regex(/^[^/\\]+$/, "must be the name of a file beside the schema")
      .optional(),
    reference: filledText.optional(),
    count: count.optional(),
  })
  .refine(
    (field) => SOURCES.filter((source) => field[source] !== undefined).length === 1,
    `needs exactly one of ${SOURCES.join(", ")}`,
  )
  .refine((field) => field.written === undefined || field.count === undefined, "a written field cannot have a count");

export type Field = z.output<typeof fieldSchema>;
export type Count = z.output<typeof count>;

export interface Shape {
  fields: Record<string, Field>;
  children: Record<string, Collection>;
}

export interface Collection extends Shape {
  count: Count;
  /** A pattern for its ids. */
  id?: string;
}

const shape = {
  fields: z.record(z.string(), fieldSchema).default({}),
  children: z
    .record(
      z.string().regex(/^[^/]+$/),
      z.lazy((): z.ZodType<Collection> => collectionSchema),
    )
    .default({}),
};

const collectionSchema: z.ZodType<Collection> = z.strictObject({ count, id: filledText.optional(), ...shape });

export type TreeSchema = Shape & { about?: string };

export const treeSchema: z.ZodType<TreeSchema> = z
  .strictObject({
    format: z.literal(1, "must be 1. A later format needs a newer Reprise.").optional(),
    about: filledText.optional(),
    ...shape,
  })
  .superRefine((root, context) => {
    if (Object.keys({ ...root.fields, ...root.children }).length === 0) context.addIssue("needs fields or children.");
    for (const [path, message] of problemsIn(root, root, [])) context.addIssue({ code: "custom", path, message });
  });

function* problemsIn(root: Shape, { fields, children }: Shape, path: string[]): Generator<[string[], string]> {
  for (const [name, { reference }] of Object.entries(fields)) {
    const at = [...path, "fields", name];
    if (Object.hasOwn(children, name) || (name === "id" && path.length > 0)) yield [at, "this name is taken."];
    const target = reference?.split("/").reduce<Shape | undefined>((found, step) => found?.children?.[step], root);
    if (reference !== undefined && !target?.fields)
      yield [[...at, "reference"], 'names no collection. Give its path from the root, such as "calendars/events".'];
  }
  for (const [name, child] of Object.entries(children)) yield* problemsIn(root, child, [...path, "children", name]);
}
