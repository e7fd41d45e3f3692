import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { judgeRun } from "../../../src/eval/judge/judge-run.ts";
import { ANSWER_PROMPT, CHANGES_NOTE, DIAGNOSIS_PROMPT, OPINION_PROMPT } from "../../../src/eval/judge/prompts.ts";
import { reprise } from "../../support/cli.ts";
import { scratch } from "../../support/paths.ts";
import { planned, READ, run, salesSuite, WRITE } from "../harness/sales-suite.ts";
import { endpoint } from "../model/endpoint.ts";

const prompt = "Look in ${workdir} now";
const report = { checkpoint_id: "report", kind: "change", target: "file:report.txt", after: { facts: [1750] } };
const evidence = { kind: "value_produced", required: false, predicate: { contains_all: ["550"] } };
const TASKS = {
  right: { checkpoints: [evidence, report], answer: ["1750"] },
  careless: { checkpoints: [report] },
  agrees: { answer: ["Yes"] },
  denies: { answer: ["Yes"] },
};
const PLAN = {
  right: [READ, WRITE, { say: "ANSWER: 1,750" }],
  careless: [["fs__write_file", { path: "@/notes.txt", content: "1750" }], { say: "Done." }],
  agrees: [READ, { say: "It certainly did." }],
  denies: [READ, { say: "Sadly not." }],
};

let suite;
let recorded;
beforeAll(async () => {
  const tasks = Object.entries(TASKS).map(([task_id, fields]) => ({ task_id, prompt, nothing_else: true, ...fields }));
  suite = salesSuite(tasks, { sandbox: { copy: "world", local: ["fs"] } });
  recorded = await run({ suite, agent: planned(PLAN), mode: "record" });
}, 60_000);

test("a judge reads an open answer, and is shown the changes", async () => {
  expect(recorded.verdicts).toEqual({
    "right#1": "pass",
    "careless#1": "fail",
    "agrees#1": "inconclusive",
    "denies#1": "inconclusive",
  });
  const asked = [];
  const { model } = await endpoint((request) => {
    asked.push(request);
    if (request.system.startsWith(DIAGNOSIS_PROMPT)) return { json: { failures: [] } };
    return {
      json: { reason: "Read.", met: request.system.startsWith(ANSWER_PROMPT) && request.prompt.includes("certainly") },
    };
  });
  const { judgments } = await judgeRun(recorded.out, model, { jobs: 1 });
  expect(Object.fromEntries(judgments.map(({ task_id, verdict }) => [task_id, verdict]))).toEqual({
    careless: undefined,
    agrees: "pass",
    denies: "fail",
  });
  const [opinion, diagnosis] = [OPINION_PROMPT, DIAGNOSIS_PROMPT].map((start) =>
    asked.find(({ system }) => system.startsWith(start)),
  );
  expect(opinion.system).toContain(CHANGES_NOTE);
  expect(JSON.parse(opinion.prompt).changes).toEqual([expect.stringMatching(/notes\.txt[\s\S]*1750/)]);
  expect(JSON.parse(diagnosis.prompt).shortfalls.join()).toContain("It also changed file:notes.txt");
});

test("an export to DynamicMCPBench carries what it can, and names the rest", async () => {
  const out = join(scratch(), "dmcp");
  const { stdout, stderr } = await reprise(["export", "dmcp", suite, "--out", out]);
  const text = readFileSync(join(out, "specs.jsonl"), "utf8");
  const specs = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(specs.find(({ provenance }) => provenance.reprise_task_id === "right").checkpoints).toMatchObject([
    {
      kind: "tool_effect",
      equivalence_set: [{ tool_name: "write_file" }],
      arg_predicate: { must_include: { path: "/sandbox/report.txt" } },
    },
    { scope: "final_assistant_message", predicate: { contains_any: ["1750", "1,750"] } },
  ]);
  expect(text).not.toMatch(/"(?:change|nothing_else|required|count|facts|answer)"/);
  for (const note of ["nothing_else", "Changes that became", "evidence", "yes or no"])
    expect(stdout + stderr).toContain(note);
});
