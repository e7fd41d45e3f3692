/** What contents must look like when they come from outside: from a pack, or from text that someone may have edited. */

import { z } from "zod";
import { isObject, type JsonObject } from "../base/json/json.ts";
import type { Note } from "../mcp/wire/outcome.ts";
import { ORIGINS } from "./origin.ts";

/** The bound leaves room for SQLite to count on. */
export const idSchema = z
  .int()
  .min(0)
  .max(2 ** 48);

export const objectSchema = z.custom<JsonObject>(isObject, "Expected an object");

const noteFields = z.looseObject({
  failure: z.string().optional(),
  source: idSchema.optional(),
  reasons: z.array(z.string()).optional(),
  detail: z.string().optional(),
  nearest: z.looseObject({ take: z.string(), exchange: idSchema }).optional(),
  defaults: objectSchema.optional(),
});

/** The value passes as it is, since a parsed copy would have its keys in another order. */
export const noteSchema = z.custom<Note>((value) => noteFields.safeParse(value).success, "Expected a note");

export const takeFields = {
  name: z.string().min(1),
  world: z.string(),
  origin: z.enum(ORIGINS),
  task_id: z.string().optional(),
  started_at: z.int().min(-8e15).max(8e15),
  ended_at: z.int().min(-8e15).max(8e15).optional(),
  shared: z.boolean(),
  meta: objectSchema,
};

export const connectionFields = {
  take: idSchema,
  server: z.string(),
  role: z.enum(["agent", "probe"]),
  sandboxed: z.boolean(),
  closed: z.boolean(),
};
