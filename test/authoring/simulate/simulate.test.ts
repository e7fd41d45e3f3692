import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { figuresOf } from "../../../src/authoring/simulate/fidelity.ts";
import { samplesOf } from "../../../src/authoring/simulate/samples.ts";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { NO_RULES } from "../../../src/mcp/tools/rules.ts";
import { endpoint, inOrder } from "../../eval/model/endpoint.ts";
import { jsonLines, reprise } from "../../support/cli.ts";
import { scratch } from "../../support/paths.ts";
import { MEMORY_SIMULATOR } from "./memory-calls.ts";
import { EMPTY_GRAPH, memorySuite } from "./memory-suite.ts";

const YES_MAN = 'export const simulate = () => ({ result: { content: [{ type: "text", text: "Done" }] } });';
const draft = (code) => ({ json: { code, state: EMPTY_GRAPH } });

test("a model's simulator is repaired against the recording, and measured on calls that it never saw", async () => {
  const suite = await memorySuite();
  const flawed = MEMORY_SIMULATOR.replace("deleted successfully", "are gone");
  const { flags, env, requests } = await endpoint(
    inOrder(draft("export function ("), draft(flawed), draft(MEMORY_SIMULATOR)),
  );
  const { code, stdout, stderr } = await reprise(["simulate", suite, "--model", "scripted", "--json", ...flags], {
    env,
  });
  expect(code, stderr).toBe(0);
  expect(jsonLines(stdout)).toMatchObject([
    { server: "memory", model: "scripted", accuracy: 1, f1: 1, exact: 1, similarity: 1, used: true },
  ]);
  expect(readFileSync(join(suite, "simulators/memory.js"), "utf8")).toBe(MEMORY_SIMULATOR);

  const [first, second, third] = requests.map(({ prompt }) => JSON.parse(prompt));
  expect(requests).toHaveLength(3);
  expect(first.tools).toHaveLength(9);
  expect(first.examples.some(({ result }) => result.isError)).toBe(true);
  expect(second.disagreements[0].yours).toMatch(/^No answer/);
  expect(third.disagreements.every(({ tool }) => tool.startsWith("delete_"))).toBe(true);
  const { heldOut } = readCassette(join(suite, "suite.cassette"), (cassette) =>
    samplesOf(cassette, "memory", NO_RULES, true),
  );
  const callOf = (sample) => JSON.stringify([sample.tool, sample.arguments]);
  const shown = new Set([...first.examples, ...second.disagreements, ...third.disagreements].map(callOf));
  expect(heldOut.length).toBeGreaterThan(10);
  expect(heldOut.filter((sample) => shown.has(callOf(sample)))).toEqual([]);
});

test("a person's simulator is measured with no model, and one that always succeeds is not used", async () => {
  const suite = await memorySuite({ "memory.js": YES_MAN });
  const { code, stdout } = await reprise(["simulate", suite]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^memory .* no$/m)]);
  expect(JSON.parse(readFileSync(join(suite, "simulators/memory.fidelity.json"), "utf8"))).toMatchObject({
    exact: 0,
    world: expect.stringMatching(/^sandbox-/),
  });
});

test("accuracy and F1 take success as the positive class", () => {
  const times = (count, isError, agrees) =>
    Array(count).fill({ sample: { result: { isError } }, agrees, exact: agrees, similarity: 0.5 });
  const figures = figuresOf([
    ...times(23, false, true),
    ...times(2, false, false),
    ...times(1, true, false),
    ...times(24, true, true),
  ]);
  expect(figures).toEqual({ exchanges: 50, accuracy: 0.94, f1: 0.9387, exact: 0.94, similarity: 0.5 });
});

test("an account is populated in a folder that holds only its schema", async () => {
  const folder = scratch();
  mkdirSync(join(folder, "simulators"));
  writeFileSync(join(folder, "simulators/notes.schema.yaml"), "fields: { zone: { enum: [UTC] } }");
  expect(await reprise(["simulate", folder, "--populate"])).toMatchObject({ code: 0 });
  expect(JSON.parse(readFileSync(join(folder, "simulators/notes.state.json"), "utf8"))).toEqual({ zone: "UTC" });
});
