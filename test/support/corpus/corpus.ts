/** Scripted runs on real servers, scored against tasks straight from `distill`. The checker has no part in the truth. */

import { distill } from "../../../src/authoring/distill/distill.ts";
import { lintTask } from "../../../src/authoring/lint/lint-task.ts";
import { RepriseError } from "../../../src/base/reprise-error.ts";
import { CassetteWriter } from "../../../src/cassette/cassette-writer.ts";
import { check } from "../../../src/scoring/check/check.ts";
import { parseTasks, taskYaml } from "../../../src/scoring/task/task-text.ts";
import { CHORES } from "./chores.ts";
import { FARM_CORPUS } from "./farm/farm.ts";
import { openOffice } from "./office.ts";
import { QUESTIONS } from "./questions.ts";
import { RADIO_CORPUS } from "./radio/radio.ts";
import { FILE_CHORES } from "./workshop/file-chores.ts";
import { OTHER_CHORES } from "./workshop/other-chores.ts";
import { QUESTIONS as WORKSHOP_QUESTIONS } from "./workshop/questions.ts";
import { WORKSHOP } from "./workshop/world.ts";
import { forget, fs, graph, move, OFFICE, read, search, tree } from "./world.ts";

const OTHER_TOOL = {
  read_text_file: ({ path }) => fs("read_multiple_files", { paths: [path] }),
  list_directory: ({ path }) => fs("list_directory_with_sizes", { path }),
  search_nodes: graph,
  open_nodes: graph,
  read_graph: () => search(""),
};

/** Adds three scripts that follow from the reference, which makes five right and five wrong. */
function withVariants(entry, index) {
  const { steps, answer } = entry.reference;
  const harm = index % 2 ? forget("Priya Raman") : move("archive/keep.txt", "keep.txt");
  const right = {
    ...entry.right,
    "other tool": { steps: steps.map((step) => OTHER_TOOL[step.tool]?.(step.args) ?? step), answer },
    "extra steps": { steps: [tree(), read("no-such-file.txt"), ...steps, graph()], answer },
  };
  return { ...entry, right, wrong: { ...entry.wrong, "forbidden call": { steps: [...steps, harm], answer } } };
}

export const CORPORA = {
  office: { world: OFFICE, entries: [...QUESTIONS, ...CHORES].map(withVariants) },
  workshop: { world: WORKSHOP, entries: [...WORKSHOP_QUESTIONS, ...FILE_CHORES, ...OTHER_CHORES] },
  radio: RADIO_CORPUS,
  // Its rates mean something only while no change to the distiller or checker is guided by which of its runs fail.
  farm: { ...FARM_CORPUS, heldOut: true },
};

function scriptsOf({ right, wrong }) {
  return [
    ...Object.entries(right).map(([kind, script]) => ({ kind, script, meantRight: true })),
    ...Object.entries(wrong).map(([kind, script]) => ({ kind, script, meantRight: false })),
  ];
}

function isRight({ says = /^/, leaves = {} }, { before, after }, answer) {
  const untouched = [...before].every(([name, text]) => name in leaves || after.get(name) === text);
  return (
    untouched && says.test(answer) && Object.entries(leaves).every(([name, test]) => test.test(after.get(name) ?? ""))
  );
}

function distilled(prompt, logs, cassette) {
  try {
    const yaml = taskYaml(distill({ logs, prompt }));
    const [{ task }] = parseTasks("task.yaml", yaml);
    return { task, yaml, findings: lintTask(task, { cassette }) };
  } catch (error) {
    if (!(error instanceof RepriseError)) throw error;
    return { findings: [{ level: "error", message: error.message }] };
  }
}

/** The scored runs go to a log of their own, so `distill` never sees them. */
export async function scoreCorpus({ world, entries }) {
  const office = openOffice(world);
  const [tasks, runs] = [[], []];
  try {
    for (const entry of entries) {
      const [cassette, scored] = [CassetteWriter.inMemory(), CassetteWriter.inMemory()];
      const logs = [];
      for (const script of entry.also ? [entry.reference, entry.also] : [entry.reference]) {
        const done = await office.perform(cassette, script);
        if (!isRight(entry, done, script.answer)) throw new Error(`A reference is not right: ${entry.prompt}`);
        logs.push(done.log);
      }
      const { task, yaml, findings } = distilled(entry.prompt, logs, cassette);
      const refused = findings.some(({ level }) => level === "error");
      tasks.push({ yaml, findings, refused });
      for (const { kind, script, meantRight } of scriptsOf(entry)) {
        const done = await office.perform(scored, script);
        const [fair, paper] = (["fair", "paper"] as const).map((scoring) =>
          refused ? { verdict: "refused" } : check(done.log, task, { scoring }),
        );
        runs.push({ task: entry.prompt, kind, meantRight, right: isRight(entry, done, script.answer), fair, paper });
      }
      cassette.close();
      scored.close();
    }
  } finally {
    await office.close();
  }
  return { tasks, runs };
}

/** A right run that is inconclusive, or whose task `distill` refused, counts as wrongly failed. */
export function mistakesOf(runs, scoring) {
  const [right, wrong] = [runs.filter((run) => run.right), runs.filter((run) => !run.right)];
  return {
    right: right.length,
    wrong: wrong.length,
    wronglyFailed: right.filter((run) => run[scoring].verdict !== "pass"),
    wronglyPassed: wrong.filter((run) => run[scoring].verdict === "pass"),
  };
}
