import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { agreementOf } from "../../../src/eval/calibrate/agreement.ts";
import { calibrate } from "../../../src/eval/calibrate/calibrate.ts";
import { appendLabel, labelsPathOf, readLabels } from "../../../src/eval/calibrate/labels.ts";
import { followTakes } from "../../../src/eval/calibrate/pin-labels.ts";
import { scoredIn } from "../../../src/eval/calibrate/scored.ts";
import { reprise } from "../../support/cli.ts";
import { madeUpRun } from "../../support/made-up-run.ts";
import { scratch } from "../../support/paths.ts";
import { addEndedTake } from "./ended-take.ts";

const matrix = (a, b, c, d) => ({
  pass: { pass: a, fail: b, inconclusive: 0 },
  fail: { pass: c, fail: d, inconclusive: 0 },
});

function saved(name, text) {
  const path = join(scratch(), name);
  writeFileSync(path, text);
  return path;
}

it("works out kappa and AC1, which part where nearly all pass", () => {
  const even = agreementOf(matrix(20, 5, 10, 15));
  expect([even.agreement, even.kappa, even.ac1]).toEqual([0.7, expect.closeTo(0.4), expect.closeTo(0.205 / 0.505, 6)]);
  const skewed = agreementOf(matrix(118, 5, 2, 0));
  expect([skewed.kappa, skewed.ac1]).toEqual([expect.closeTo(-0.0234, 4), expect.closeTo(0.9408, 4)]);
  expect(agreementOf(matrix(9, 0, 0, 0))).toMatchObject({ agreement: 1, kappa: null, ac1: 1 });
});

it("reads a take's start as an instant, however its offset is spelled", async () => {
  const path = saved("labels.csv", "take,label,take_id,started_at\nt,pass,1,2026-03-04 15:30:00+05:30\n");
  expect(await readLabels(path)).toMatchObject([{ started_at: "2026-03-04T10:00:00.000Z" }]);
});

it("splits by chain length, lists disagreements, and keeps errors and stray labels apart", async () => {
  const scored = ["pass", "inconclusive", "pass", "error"].map((verdict, index) => {
    return { task_id: "t", take: `t#${index + 1}`, attempt: index + 1, chain_length: index < 2 ? 2 : 7, verdict };
  });
  const csv =
    "\ufeffMy review\r\n\r\nTask;Attempt;Verdict\r\nt;1;PASS\r\nt;2;yes\r\nt;3;0\r\nt;4;fail\r\nt;9;pass\r\nt;;pass\r\nt;8;\r\n";
  const result = calibrate(scored, await readLabels(saved("labels.csv", csv)));
  expect(result.matrix).toEqual({
    pass: { pass: 1, fail: 0, inconclusive: 1 },
    fail: { pass: 1, fail: 0, inconclusive: 0 },
  });
  expect(result.by_chain_length).toMatchObject([
    { chain_length: "1-2", attempts: 2 },
    { chain_length: "5+", attempts: 1 },
  ]);
  expect(result.disagreements.map(({ take }) => take)).toEqual(["t#2", "t#3"]);
  expect(result).toMatchObject({
    errors: 1,
    unmatched: [
      { line: 8, matches: 0 },
      { line: 9, matches: 4 },
    ],
  });
});

it("lets the last label stand, and null take one back", async () => {
  const path = saved("labels.jsonl", '{"task_id":"t","take":"a","label":true}');
  for (const [take, label] of [
    ["b", "pass"],
    ["a", "fail"],
    ["b", null],
  ])
    appendLabel(path, { task_id: "t", take, label });
  expect(await readLabels(path)).toMatchObject([{ take: "a", label: "fail" }]);
});

it("names the line of a label that it cannot read", async () => {
  await expect(readLabels(saved("l.csv", "take,label\na,pass\nb,maybe\n"))).rejects.toThrow(
    /l\.csv:3: .*pass or fail.*"maybe"/,
  );
});

it("reads a run's own verdicts", () => {
  const folder = join(scratch(), "run");
  madeUpRun(folder, { tasks: 3 });
  const scored = [...scoredIn(folder, {})];
  const labels = scored.map(({ take, verdict }, line) => ({ take, line, label: verdict === "pass" ? "pass" : "fail" }));
  expect(calibrate(scoredIn(folder, {}), labels)).toMatchObject({
    attempts: scored.length,
    agreement: 1,
    disagreements: [],
  });
});

it("keeps a label of the first release with its take, through a rename and a drop", async () => {
  const log = join(scratch(), "agent.cassette");
  const record = (name) => addEndedTake(log, name);
  for (const name of ["take-1", "take-2"]) record(name);
  const row = (take, label) => `{"format":1,"task_id":"","take":"${take}","label":"${label}"}\n`;
  writeFileSync(labelsPathOf(log), row("take-1", "pass") + row("take-2", "fail"));
  await reprise(["takes", log, "--drop", "take-2"]);
  await reprise(["takes", log, "--rename", "take-1", "good"]);
  for (const name of ["take-1", "take-2"]) record(name);
  const labels = await readLabels(labelsPathOf(log));
  expect(readCassette(log, (reader) => followTakes(labels, reader))).toMatchObject([
    { take: "good", label: "pass" },
    { take: "take-2", gone: true },
  ]);
});

it("holds a take with no task against the task that it replayed, or else the one that it did best at", () => {
  const scored = (task_id, verdict, more) => ({ take: "a", task_id, verdict, chain_length: 1, ...more });
  const chosen = (...all) => calibrate(all, [{ take: "a", label: "fail", line: 1 }]).inferred[0].task_id;
  expect(chosen(scored("x", "pass"), scored("y", "fail", { from_reference: true }))).toBe("y");
  expect(chosen(scored("x", "fail", { score: 1 }), scored("y", "pass", { score: 1 }))).toBe("y");
  expect(chosen(scored("x", "fail", { score: 0 }), scored("y", "fail", { score: 0.5 }))).toBe("y");
});

it("adds to a file that an editor saved as UTF-16", async () => {
  const path = saved("labels.jsonl", Buffer.from('\ufeff{"take":"ä","label":"pass"}\r\n', "utf16le"));
  appendLabel(path, { take: "b", label: "fail" });
  expect(await readLabels(path)).toMatchObject([{ take: "ä" }, { take: "b" }]);
});
