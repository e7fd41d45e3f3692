import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson, parseJson, stringifyJson } from "../../../src/base/json/json.ts";
import { LineSplitter } from "../../../src/base/json/line-splitter.ts";
import { bodyOf, readEnvelope, withId } from "../../../src/mcp/wire/message.ts";
import { guessEnvelope } from "../../../src/mcp/wire/oversized.ts";

const SEEDED = { seed: 20261225, numRuns: 2000 };
const awkward = fc.string({ unit: fc.constantFrom('"', "\\", "{", "]", ",", "é", "🎉", "\n", "x".repeat(47)) });
const value = fc.oneof(fc.jsonValue({ maxDepth: 4, stringUnit: "grapheme" }), awkward, fc.array(awkward));
const plain = (data) => JSON.parse(JSON.stringify(data));

test("lines are the same however the stream is cut, and one over the limit costs only itself", () => {
  const line = fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from(bytes.filter((byte) => byte !== 10)));
  fc.assert(
    fc.property(fc.array(line), fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 }), (lines, cuts) => {
      const seen = [];
      const splitter = new LineSplitter(
        { line: (bytes) => seen.push(bytes.toString("hex")), oversized: ({ size }) => seen.push(size) },
        8,
      );
      const stream = Buffer.concat(lines.flatMap((bytes) => [bytes, Buffer.from("\n")]));
      for (let at = 0, turn = 0; at < stream.length; at += cuts[turn++ % cuts.length]) {
        splitter.push(stream.subarray(at, at + cuts[turn % cuts.length]));
      }
      splitter.end();
      expect(seen).toEqual(lines.map((bytes) => (bytes.length > 8 ? bytes.length : bytes.toString("hex"))));
    }),
    SEEDED,
  );
});

test("the scanner finds what JSON.parse finds, and splices the id alone", () => {
  fc.assert(
    fc.property(
      value,
      fc.oneof(awkward, fc.integer()),
      awkward,
      fc.constantFrom(0, 1, "\t"),
      (params, id, method, indent) => {
        const sent = { extra: { id: 5, method: "no" }, params, method, id };
        const [message] = readEnvelope(Buffer.from(JSON.stringify(sent, null, indent))).messages;
        expect([message.kind, message.method, JSON.parse(message.id), bodyOf(message)]).toEqual(
          plain(["request", method, id, params]),
        );
        expect(String(withId(message, '"new"'))).toBe(JSON.stringify({ ...sent, id: "new" }, null, indent));
      },
    ),
    SEEDED,
  );
});

test("damaged bytes never make the scanner throw or reach outside them", () => {
  const edit = fc.tuple(fc.nat(), fc.constantFrom(...Buffer.from('"\\{}[]:, 0'), 0xff));
  fc.assert(
    fc.property(value, fc.array(edit, { maxLength: 4 }), fc.nat(3), fc.boolean(), (result, edits, cut, batch) => {
      const message = { jsonrpc: "2.0", id: 1, result };
      const whole = Buffer.from(JSON.stringify(batch ? [message, message] : message));
      for (const [at, byte] of edits) whole[at % whole.length] = byte;
      const { messages } = readEnvelope(whole.subarray(0, whole.length - cut));
      for (const found of messages) bodyOf(found);
      expect(messages.filter(({ bytes, body }) => body && body.end > bytes.length)).toEqual([]);
    }),
    SEEDED,
  );
});

test("numbers keep their value through parsing and writing", () => {
  fc.assert(
    fc.property(fc.bigInt(), awkward, (big, text) => {
      const written = `{"a":[${big},0.${big < 0 ? -big : big}1],"b":${JSON.stringify(`${text}${big}`)}}`;
      expect(canonicalJson(parseJson(stringifyJson(parseJson(written))))).toBe(canonicalJson(parseJson(written)));
      expect(stringifyJson(parseJson(`[${big}]`))).toBe(`[${big}]`);
      expect(canonicalJson(parseJson(`${big}`))).not.toBe(canonicalJson(parseJson(`${big + 1n}`)));
      expect(canonicalJson(parseJson(`${big}`))).toBe(canonicalJson(parseJson(`${big}.00`)));
    }),
    SEEDED,
  );
  expect(canonicalJson(parseJson('{"b":1.2e3,"a":1e400,"__proto__":-0}'))).toBe('{"__proto__":0,"a":1e400,"b":1200}');
});

test.each([
  ['{"jsonrpc":"2.0","id":7,"result":{"id":1', '"id":2}}', { id: "7", isResponse: true }],
  ['{"result":{"id":1', '"id":2},"jsonrpc":"2.0","id":"x"}', { id: '"x"', isResponse: true }],
  ['{"method":"m","params":{"id":1', '"a":0,"id":2}}', { id: "", isResponse: false }],
])("the ends of an oversized message give its own id, never a nested one: %s", (head, tail, expected) => {
  expect(guessEnvelope({ size: 0, head: Buffer.from(head), tail: Buffer.from(tail) })).toEqual(expected);
});
