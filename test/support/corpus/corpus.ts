/** Scripted runs on real servers, scored against tasks straight from `distill`. The checker has no part in the truth. */

import { distill } from "../../../src/authoring/distill/distill.ts";
import { lintTask } from "../../../src/authoring/lint/lint-task.ts";
import { RepriseError } from "../../../src/base/reprise-error.ts";
import { check } from "../../../src/scoring/check/check.ts";
import { parseTasks, taskYaml } from "../../../src/scoring/task/task-text.ts";
import { CHORES } from "./chores.ts";
import { conclusionOf } from "./closing-lines.ts";
import { CLUB_CORPUS } from "./club/club.ts";
import { FARM_CORPUS } from "./farm/farm.ts";
import { openOffice } from "./office.ts";
import { QUESTIONS } from "./questions.ts";
import { RADIO_CORPUS } from "./radio/radio.ts";
import { SHOP_CORPUS } from "./shop/shop.ts";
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
  shop: SHOP_CORPUS,
  club: CLUB_CORPUS,
  // Its rates mean something only while no change to the distiller or checker is guided by which of its runs fail.
  farm: { ...FARM_CORPUS, heldOut: true },
};

function scriptsOf({ right, wrong }) {
  return [
    ...Object.entries(right).map(([kind, script]) => ({ kind, script, right: true })),
    ...Object.entries(wrong).map(([kind, script]) => ({ kind, script, right: false })),
  ];
}

function isRight({ says = /^/, leaves = {} }, { before, after }, answer) {
  const untouched = [...before].every(([name, text]) => name in leaves || after.get(name) === text);
  return (
    untouched &&
    says.test(conclusionOf(answer)) &&
    Object.entries(leaves).every(([name, test]) => test.test(after.get(name) ?? ""))
  );
}

/** Runs every script, and throws if the servers' final state is not what one was written to leave. */
export async function recordCorpus({ world, entries, heldOut }) {
  const office = openOffice(world);
  const recorded = [];
  try {
    for (const entry of entries) {
      const runs = [];
      for (const run of [{ kind: "reference", script: entry.reference, right: true }, ...scriptsOf(entry)]) {
        const done = await office.perform(run.script);
        if (isRight(entry, done, run.script.answer) !== run.right)
          throw new Error(`A script is not what it is meant to be${heldOut ? "" : `: ${run.kind}, ${entry.prompt}`}`);
        runs.push({ ...run, log: done.log });
      }
      recorded.push(runs);
    }
  } finally {
    await office.close();
  }
  return recorded;
}

/** The task as it would be read from its file, or none if `distill` or `lint` refuses it. */
function distilled(prompt, reference) {
  try {
    const [{ task }] = parseTasks("task.yaml", taskYaml(distill({ logs: [reference], prompt })));
    const errors = lintTask(task, { reference }).filter(({ level }) => level === "error");
    return errors.length > 0 ? { refusal: errors[0].message } : { task };
  } catch (error) {
    if (!(error instanceof RepriseError)) throw error;
    return { refusal: error.message };
  }
}

/** Each task comes from its reference alone. `worded` gives a script's final message. */
export function scoreCorpus({ entries }, recorded, worded) {
  return entries.flatMap((entry, index) => {
    const [reference, ...runs] = recorded[index].map(({ log, ...run }) => {
      return { ...run, log: { ...log, take: { ...log.take, answer: worded(entry, run.script.answer) } } };
    });
    const { task, refusal } = distilled(entry.prompt, reference.log);
    return runs.map((run) => {
      const verdict = task ? check(run.log, task) : { verdict: "refused", reason: refusal };
      return { ...run, prompt: entry.prompt, task, verdict };
    });
  });
}

/** An `inconclusive` run, and one whose task was refused, is a mistake whether it was right or wrong. */
export function mistakesOf(runs) {
  const [right, wrong] = [runs.filter((run) => run.right), runs.filter((run) => !run.right)];
  return {
    right: right.length,
    wrong: wrong.length,
    notPassed: right.filter(({ verdict }) => verdict.verdict !== "pass"),
    notFailed: wrong.filter(({ verdict }) => verdict.verdict !== "fail"),
  };
}
