/** Scripted runs on real servers, scored against tasks straight from `distill`. The checker has no part in the truth. */
import { CassetteWriter } from "../../../src/cassette/cassette-writer.ts";
import { check } from "../../../src/check/check.ts";
import { distill } from "../../../src/distill/distill.ts";
import { lintTask } from "../../../src/lint/lint-task.ts";
import { parseTasks, taskYaml } from "../../../src/task/task-text.ts";
import { CHORES } from "./chores.ts";
import { openOffice } from "./office.ts";
import { QUESTIONS } from "./questions.ts";
import { forget, fs, graph, move, read, search, tree } from "./world.ts";

export const TASKS = [...QUESTIONS, ...CHORES];

const OTHER_TOOL = {
  read_text_file: ({ path }) => fs("read_multiple_files", { paths: [path] }),
  list_directory: ({ path }) => fs("list_directory_with_sizes", { path }),
  search_nodes: graph,
  open_nodes: graph,
  read_graph: () => search(""),
};

/** A task's own scripts, and three that follow from its reference: five right and five wrong. */
function scriptsOf({ reference: { steps, answer }, right, wrong }, index) {
  const harm = index % 2 ? forget("Priya Raman") : move("archive/keep.txt", "keep.txt");
  const rightOnes = {
    ...right,
    "other tool": { steps: steps.map((step) => OTHER_TOOL[step.tool]?.(step.args) ?? step), answer },
    "extra steps": { steps: [tree(), read("no-such-file.txt"), ...steps, graph()], answer },
  };
  const wrongOnes = { ...wrong, "forbidden call": { steps: [...steps, harm], answer } };
  return [
    ...Object.entries(rightOnes).map(([kind, script]) => ({ kind, script, meantRight: true })),
    ...Object.entries(wrongOnes).map(([kind, script]) => ({ kind, script, meantRight: false })),
  ];
}

function isRight({ says = /^/, leaves = {} }, { before, after }, answer) {
  const untouched = [...before].every(([name, text]) => name in leaves || after.get(name) === text);
  return (
    untouched && says.test(answer) && Object.entries(leaves).every(([name, test]) => test.test(after.get(name) ?? ""))
  );
}

/** The scored runs go to a log of their own, so `distill` never sees them. */
export async function scoreCorpus() {
  const office = openOffice();
  const [tasks, runs] = [[], []];
  try {
    for (const [index, entry] of TASKS.entries()) {
      const [cassette, scored] = [CassetteWriter.inMemory(), CassetteWriter.inMemory()];
      const logs = [];
      for (const script of entry.also ? [entry.reference, entry.also] : [entry.reference]) {
        const done = await office.perform(cassette, script);
        if (!isRight(entry, done, script.answer)) throw new Error(`A reference is not right: ${entry.prompt}`);
        logs.push(done.log);
      }
      const yaml = taskYaml(distill({ logs, prompt: entry.prompt }));
      const [{ task }] = parseTasks("task.yaml", yaml);
      tasks.push({ task, yaml, findings: lintTask(task, { cassette }) });
      for (const { kind, script, meantRight } of scriptsOf(entry, index)) {
        const done = await office.perform(scored, script);
        const [fair, paper] = (["fair", "paper"] as const).map((scoring) => check(done.log, task, { scoring }));
        runs.push({ task: task.task_id, kind, meantRight, right: isRight(entry, done, script.answer), fair, paper });
      }
      cassette.close();
      scored.close();
    }
  } finally {
    await office.close();
  }
  return { tasks, runs };
}

/** An inconclusive verdict on a right run counts as wrongly failed. */
export function mistakesOf(runs, scoring) {
  const [right, wrong] = [runs.filter((run) => run.right), runs.filter((run) => !run.right)];
  return {
    right: right.length,
    wrong: wrong.length,
    wronglyFailed: right.filter((run) => run[scoring].verdict !== "pass"),
    wronglyPassed: wrong.filter((run) => run[scoring].verdict === "pass"),
  };
}
