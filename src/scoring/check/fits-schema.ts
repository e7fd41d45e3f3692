import { Ajv, type ValidateFunction } from "ajv";
import { RE2JS } from "re2js";
import { type JsonObject, stringifyJson } from "../../base/json/json.ts";
import { Memo } from "../../base/memo.ts";

/** Neither the server's pattern nor the agent's text is trusted, so patterns run on an engine that cannot backtrack. */
const regExp = Object.assign(
  (pattern: string) => {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    return { test: (text: string) => compiled.matcher(text).find(), toString: () => pattern };
  },
  { code: "re2js" },
);

/** By the schema's text, since each take has a copy of its own. */
const validators = new Memo<string, ValidateFunction | null>(256);

/** Whether arguments fit a tool's schema. A schema that cannot be compiled forbids nothing. */
export function fitsSchema(args: JsonObject, schema: JsonObject): boolean {
  const text = stringifyJson(schema);
  return validators.get(text, () => compile(text))?.(JSON.parse(stringifyJson(args))) ?? true;
}

function compile(schema: string): ValidateFunction | null {
  const lenient = { strict: false, meta: false, validateSchema: false, validateFormats: false, logger: false } as const;
  try {
    return new Ajv({ ...lenient, useDefaults: true, code: { regExp } }).compile(JSON.parse(schema));
  } catch {
    return null;
  }
}
