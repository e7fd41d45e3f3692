import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { offeredSchema } from "../../../src/eval/model/tool-schema.ts";

const [TEXT, NUMBER] = [{ type: "string" }, { type: "number" }];

test("a plain schema stays as it is, and so does data that looks like a schema", () => {
  const properties = { required: TEXT, items: { type: "object", default: { type: "array" } } };
  const schema = { type: "object", properties, required: ["items"], additionalProperties: false };
  expect(offeredSchema({ $schema: "any", ...schema })).toEqual({ schema });
});

test("alternatives become one list of arguments, and their rules are kept for the description", () => {
  const branch = (kind, name) => ({ properties: { kind: { const: kind }, [name]: TEXT }, required: ["kind", name] });
  const $defs = { file: branch("file", "path") };
  const oneOf = [{ $ref: "#/$defs/file" }, branch("page", "url")];
  const { schema, rules } = offeredSchema({ $defs, oneOf, allOf: [{ properties: { n: NUMBER }, required: ["n"] }] });
  const kind = { anyOf: [{ const: "file" }, { const: "page" }] };
  expect(schema).toEqual({
    $defs,
    type: "object",
    properties: { kind, path: TEXT, url: TEXT, n: NUMBER },
    required: ["n", "kind"],
  });
  expect(JSON.parse(rules).oneOf).toEqual(oneOf);
});

test("a schema that is a reference, even to itself, is an object", () => {
  const $defs = { node: { properties: { name: TEXT }, anyOf: [{ $ref: "#/$defs/node" }] } };
  expect(offeredSchema({ $ref: "#/$defs/node", $defs }).schema).toEqual({
    $defs,
    type: "object",
    properties: { name: TEXT },
  });
});

test("every call of declared arguments that a tool's schema allows is allowed by the one on offer", () => {
  const names = ["a", "b", "c"];
  const shape = fc.constantFrom(TEXT, NUMBER, { type: "array" }, { const: 1 });
  const branch = fc.record({
    properties: fc.dictionary(fc.constantFrom(...names), shape),
    required: fc.subarray(names),
    additionalProperties: fc.constant(false),
  });
  const branches = fc.array(branch, { minLength: 1, maxLength: 3 });
  const schemas = fc.record({ anyOf: branches, oneOf: branches, allOf: branches }, { requiredKeys: [] });
  const values = [undefined, "x", 1, [2]];
  const calls = values.flatMap((a) =>
    values.flatMap((b) => values.map((c) => JSON.parse(JSON.stringify({ a, b, c })))),
  );
  const ajv = new Ajv2020({ strict: false, validateSchema: false });
  const holds = fc.property(schemas, (schema) => {
    const [own, offered] = [schema, offeredSchema(schema).schema].map((each) =>
      ajv.compile(JSON.parse(JSON.stringify(each))),
    );
    expect(calls.filter((call) => own(call) && !offered(call))).toEqual([]);
  });
  fc.assert(holds, { seed: 1, numRuns: 60 });
});
