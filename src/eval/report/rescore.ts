import { existsSync } from "node:fs";
import { asObject, jsonEquals, parseJson, stringifyJson } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { CassetteReader } from "../../cassette/cassette-reader.ts";
import type { Rules } from "../../mcp/tools/rules.ts";
import { check } from "../../scoring/check/check.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { referenceTakeOf } from "../../stage/reference-take.ts";
import { rulesOf } from "../../suite/config/config-rules.ts";
import { isStarter, openSource } from "../../suite/pack/open-source.ts";
import { rejectedTasks } from "../../suite/reviews.ts";
import { loadSuite } from "../../suite/suite.ts";
import type { Attempt, RunTask } from "../run/run-format.ts";
import type { RunReader } from "../run/run-reader.ts";
import { factsOf, scoreTake } from "../run/score.ts";
import type { RunContents } from "./load-run.ts";

/** What decided how the agent acted. Scoring again cannot show the effect of a change in one of these. */
const SEEN_BY_AGENT = ["prompt", "now", "context", "enabled_tools", "faults", "sandbox", "reference_take"];
const SEEN_BY_JUDGE = ["claims", "checkpoints", "minefields", "ordering", "answer", "nothing_else"];

/** Scores a run's log by the suite's tasks as they are now. The run's own files stay as they are. */
export async function rescore(reader: RunReader, location: string = reader.suitePath): Promise<RunContents> {
  if (!existsSync(location) && !isStarter(location)) {
    const message = `--rescore needs the suite of ${reader.folder}, which is not at ${location}. Give its place with --suite.`;
    throw new RepriseError("suite-missing", message);
  }
  const source = await openSource(location);
  let cassette: CassetteReader | undefined;
  try {
    const suite = await loadSuite(source.path);
    if (existsSync(source.cassette)) cassette = CassetteReader.open(source.cassette);
    const rules = rulesOf(suite.config);
    const specs = new Map(suite.tasks.map((spec) => [spec.task_id, spec]));
    const rejected = rejectedTasks(source.path);
    const notices: string[] = [];
    const edited = new Set<string>();
    const tasks = [...reader.tasks()].flatMap((task) => {
      const spec = specs.get(task.task_id);
      const note = (text: string): unknown => notices.push(`Task "${task.task_id}" ${text}`);
      if (rejected.has(task.task_id)) {
        note("was rejected in review, and is left out.");
        return [];
      }
      if (!spec) note("is no longer in the suite, so it keeps its earlier verdicts.");
      const current = spec ? editedTask(task, spec, cassette, rules) : task;
      const differs = (field: string): boolean => !jsonEquals(task.spec[field], current.spec[field]);
      if (SEEN_BY_JUDGE.some(differs)) edited.add(task.task_id);
      const changed = SEEN_BY_AGENT.filter(differs);
      // Only a task with an `answer` asks for the closing line.
      if (task.spec.answer === undefined && current.spec.answer !== undefined && !differs("prompt"))
        changed.push("prompt");
      if (changed.length > 0) note(`has another ${changed.join(" and ")} than the agent met. Run it again.`);
      return [current];
    });
    return { tasks, attempts: rescored(reader, specs, rules), notices, edited };
  } finally {
    cassette?.close();
    source.close();
  }
}

function editedTask(task: RunTask, spec: TaskSpec, cassette: CassetteReader | undefined, rules: Rules): RunTask {
  const written = asObject(parseJson(stringifyJson(spec)));
  if (jsonEquals(written, task.spec)) return task;
  const reference = cassette && referenceTakeOf(cassette, spec);
  const changing = reference && check(cassette.takeLog(reference), spec, { rules }).checkpoints;
  const state_checkpoints = changing?.flatMap(({ id, changes_state }) => (changes_state ? [id] : []));
  return { ...task, ...factsOf(spec), spec: written, state_checkpoints: state_checkpoints ?? task.state_checkpoints };
}

function* rescored(reader: RunReader, specs: ReadonlyMap<string, TaskSpec>, rules: Rules): Generator<Attempt> {
  let log: CassetteReader | undefined;
  try {
    for (const attempt of reader.attempts()) {
      const spec = specs.get(attempt.task_id);
      if (!spec || attempt.verdict === "error") yield attempt;
      else {
        log ??= CassetteReader.open(reader.logPath);
        yield {
          ...attempt,
          reason: undefined,
          assumed: undefined,
          extras: undefined,
          ...scoreTake(log.takeLog(log.take(attempt.take)), spec, { rules }),
        };
      }
    }
  } finally {
    log?.close();
  }
}
