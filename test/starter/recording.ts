import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { mapStrings } from "../../src/base/json/json.ts";
import { openStage } from "../../src/stage/open-stage.ts";
import { ROOT, scratch } from "../support/paths.ts";
import { play } from "./play.ts";
import { ROUTES } from "./routes.js";

export const STARTER = join(ROOT, "cassettes/starter");

const FILE_WRITES = ["write_file", "edit_file", "move_file", "create_directory"];

/** The prompts name files by relative paths, so agents write by them too, and then often read the file back. */
function byRelativePaths({ calls, answer }) {
  const relative = calls.map(({ server, tool, args }) => ({
    server,
    tool,
    args: mapStrings(args, (text) => text.replace(`\${workdir}/${server}/`, "")),
  }));
  const { server, args } = relative.findLast(({ tool }) => FILE_WRITES.includes(tool));
  const readBack = { server, tool: "read_text_file", args: { path: args.destination ?? args.path } };
  return { calls: [...relative, readBack], answer };
}

/** Every route of a task, with the name of its take and the verdict that it deserves. */
export function routesOf(taskId: string) {
  const { reference, others = [], slip } = ROUTES[taskId];
  const right = [
    { name: taskId, route: reference, deserves: "pass" },
    ...others.map((route, index) => ({ name: `${taskId}.other-${index + 1}`, route, deserves: "pass" })),
  ];
  return [
    ...right,
    ...right
      .filter(({ route }) => route.calls.some(({ tool }) => FILE_WRITES.includes(tool)))
      .map(({ name, route }) => ({ name: `${name}.relative`, route: byRelativePaths(route), deserves: "pass" })),
    ...(slip ? [{ name: `${taskId}.slip`, route: slip, deserves: "fail" }] : []),
  ];
}

/** A copy of the starter without its cassette, on a stage that records from the servers in this repository. */
export async function liveStarter() {
  const suite = copyOfStarter((path) => !/\.cassette(?:-wal|-shm)?$/.test(path));
  return { suite, stage: await openStage({ source: suite, mode: "record" }) };
}

/** A copy of the starter with all its servers local, as the comment in its config offers. */
export async function localStarter() {
  const suite = copyOfStarter(() => true);
  const config = join(suite, "reprise.yaml");
  writeFileSync(config, readFileSync(config, "utf8").replace("# local:", "local:"));
  return { suite, stage: await openStage({ source: suite, mode: "replay" }) };
}

function copyOfStarter(filter) {
  const bins = ["node_modules/.bin", "test/e2e/node_modules/.bin"].map((folder) => join(ROOT, folder));
  process.env.PATH = [...bins, process.env.PATH].join(delimiter);
  const suite = join(scratch(), "starter");
  cpSync(STARTER, suite, { recursive: true, filter });
  return suite;
}

/** Records a task's routes. Gives a line for each whose verdict is not the one that it deserves. */
export async function recordTask(stage, taskId: string) {
  const surprises = [];
  for (const { name, route, deserves } of routesOf(taskId)) {
    const verdict = await play(await stage.openTake({ name, taskId }), route);
    if (verdict.verdict !== deserves) surprises.push(`${name} should ${deserves}: ${JSON.stringify(verdict)}`);
  }
  return surprises;
}
