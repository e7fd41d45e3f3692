import fc from "fast-check";
import { expect, test } from "vitest";
import { Gate } from "../../../src/mcp/secrets/gate.ts";

const pass = (gate, json) => String(gate.pass(Buffer.from(json)).bytes);
const body = (length) => "aB3".repeat(length).slice(0, length);

test("the quick test for suspects lets no secret through, wherever it stands", () => {
  const known = ["two words here", "canary-0123456789abcdef", 'a/b+c"d-é-0123'];
  const shaped = [
    `gh${"p"}_${body(36)}`,
    `xox${"b"}-${body(10)}`,
    `AK${"IA"}${"A1".repeat(8)}`,
    `eyJ${body(8)}.eyJ${body(8)}.${body(40)}`,
  ];
  const prose = fc.string({
    unit: fc.constantFrom("word", " ", ".", "-", "\n", "é", "a_long_identifier_name"),
    maxLength: 12,
  });
  fc.assert(
    fc.property(prose, fc.constantFrom(...known, ...shaped), prose, (before, secret, after) => {
      const gate = new Gate({ secrets: known.map((value, n) => ({ name: `S${n}`, value })) });
      const { text } = JSON.parse(pass(gate, JSON.stringify({ text: `${before} ${secret} ${after}` })));
      expect(text.replace(/\$\{secret:[^}]+\}/, "*")).toBe(`${before} * ${after}`);
    }),
    { seed: 28, numRuns: 1500 },
  );
});

test("only the strings that hold a secret change, however it is escaped, and numbers never do", () => {
  const gate = new Gate({ secrets: [{ name: "PIN", value: "123456789012" }] });
  expect(pass(gate, '{"n":123456789012, "k":"\\u00e9","s":"x\\u003123456789012"}')).toBe(
    '{"n":123456789012, "k":"\\u00e9","s":"x${secret:PIN}"}',
  );
});

test("a secret that becomes known later is known to the gates made earlier", () => {
  const first = new Gate();
  const second = first.with({});
  expect(pass(second, '"refreshed-token-0123"')).toBe('"refreshed-token-0123"');
  first.add([{ name: "token", value: "refreshed-token-0123" }]);
  expect(pass(second, '"refreshed-token-0123"')).toBe('"${secret:token}"');
});

test("a sandbox's folder becomes a placeholder only where it is that folder", () => {
  const stored = pass(new Gate({ workdirs: ["/w/a"] }), '["/w/a/x","file:///w/a","/w/ab","/other/w/a","${workdir}"]');
  expect(stored).toBe('["${workdir}/x","file://${workdir}","/w/ab","/other/w/a","\\u0024{workdir}"]');
});
