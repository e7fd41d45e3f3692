/** The kinds of field that task files are made of, lenient about how people and Python write them. */
import { z } from "zod";
import type { Json, JsonObject } from "../../base/json/json.ts";

export const text = z.string();

export const filledText = text.refine((value) => value.trim() !== "", "must not be empty");

export const json = z.unknown() as z.ZodType<Json>;
export const jsonObject = z.record(z.string(), z.unknown()) as unknown as z.ZodType<JsonObject>;

/** DynamicMCPBench writes an absent option as `null`. */
export function optional<Value>(schema: z.ZodType<Value>): z.ZodOptional<z.ZodType<Value | undefined>> {
  return schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}

export function orElse<Value>(schema: z.ZodType<Value>, fallback: () => Value): z.ZodType<Value> {
  return schema.nullish().transform((value) => value ?? fallback());
}

export function list<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return orElse(z.array(item), () => []);
}
