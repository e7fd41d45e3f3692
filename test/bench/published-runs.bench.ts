// The verdicts of runs that others made, from files that are not in this repository.
//   npx tsx test/bench/published-runs.bench.ts --starter RUNS.jsonl
//   npx tsx test/bench/published-runs.bench.ts --service RUNS.jsonl --tools TOOLS.json
// A starter run is {task, role: reference | right | wrong, prompt, calls: [[server, tool, arguments]], answer}. A
// service's run is {task, passed, user: [message], calls: [{tool, arguments, result}], answer}, as made from tau-bench.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { distill } from "../../src/authoring/distill/distill.ts";
import { groupBy } from "../../src/base/group-by.ts";
import { check } from "../../src/scoring/check/check.ts";
import { shortcomings } from "../../src/scoring/check/verdict-text.ts";
import { openStage } from "../../src/stage/open-stage.ts";
import { rulesOf } from "../../src/suite/config/config-rules.ts";
import { loadSuite } from "../../src/suite/suite.ts";
import { play, playAndLog } from "../starter/play.ts";
import { localStarter, STARTER } from "../starter/recording.ts";
import { mistakesOf } from "../support/corpus/corpus.ts";
import { call, listing, madeUpLog } from "../support/made-up-log.ts";

const text = { type: "string" } as const;
const { values } = parseArgs({ options: { starter: text, service: text, tools: text } });
const linesOf = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function report(label, runs) {
  const { right, wrong, notPassed, notFailed } = mistakesOf(runs);
  console.log(
    `${label}: ${notPassed.length} of ${right} right runs not passed, ${notFailed.length} of ${wrong} wrong runs not failed`,
  );
  for (const { task, verdict } of [...notPassed, ...notFailed])
    console.log(
      `  ${verdict.verdict}, ${task}: ${verdict.reason ?? ""} ${shortcomings(verdict)
        .map(([, , reason]) => reason)
        .join(" ")}`.slice(0, 300),
    );
}

async function starter(path) {
  const runs = linesOf(path).map((run) => {
    return {
      ...run,
      right: run.role !== "wrong",
      calls: run.calls.map(([server, tool, args]) => ({ server, tool, args })),
    };
  });
  const offline = await openStage({ source: STARTER, mode: "replay" });
  const replayed = [];
  for (const run of runs)
    replayed.push({
      ...run,
      verdict: await play(await offline.openTake({ taskId: run.task }), run, { listTools: true }),
    });
  await offline.close();
  report("the shipped starter, offline", replayed);

  const { suite, stage } = await localStarter();
  const { config, tasks } = await loadSuite(suite);
  const rules = rulesOf(config);
  for (const run of runs)
    run.log = await playAndLog(await stage.openTake({ taskId: run.task }), run, { listTools: true });
  await stage.close();
  const scored = (taskOf, some) => some.map((run) => ({ ...run, verdict: check(run.log, taskOf(run), { rules }) }));
  report(
    "its tasks, on local servers",
    scored((run) => tasks.find(({ task_id }) => task_id === run.task), runs),
  );
  const references = runs.filter(({ role }) => role === "reference");
  const distilled = new Map(references.map(({ task, prompt, log }) => [task, distill({ logs: [log], prompt, rules })]));
  report(
    "distilled from each reference, on local servers",
    scored(
      (run) => distilled.get(run.task),
      runs.filter((run) => !references.includes(run)),
    ),
  );
}

function service(path, toolsPath) {
  const listed = JSON.parse(readFileSync(toolsPath, "utf8"));
  const runs = linesOf(path).map((run) => {
    const calls = run.calls.map(({ tool, arguments: args, result }) =>
      call(`service.${tool}`, args, result.replace(/^(?=Error)/, "!")),
    );
    return {
      ...run,
      right: run.passed,
      log: madeUpLog([listing("service", listed.tools ?? listed), ...calls], { answer: run.answer }),
    };
  });
  const scored = (choose) =>
    [...groupBy(runs, (run) => run.task).values()].flatMap((all) =>
      choose(all.filter((run) => run.right)).flatMap((reference) => {
        const task = distill({ logs: [reference.log], prompt: reference.user.join("\n") });
        return all.flatMap((run) => (run === reference ? [] : { ...run, verdict: check(run.log, task) }));
      }),
    );
  report(
    "distilled from each task's first passing run",
    scored((passing) => passing.slice(0, 1)),
  );
  report(
    "distilled from every passing run in turn",
    scored((passing) => passing),
  );
}

if (values.starter) await starter(values.starter);
if (values.service) service(values.service, values.tools);
if (!values.starter && !values.service)
  console.log("Nothing was measured: this needs files of runs. The top of its source says how to give them.");
