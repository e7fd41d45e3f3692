/**
 * Verdicts on services that nothing resets, from one recording each.
 * With `--backlog BINARY` it runs instead Backlog.md, and with `--airline RUNS.jsonl` tau-bench's published airline runs,
 * whose tools are in `airline-tools.json` beside them.
 */
import { readFileSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { columns } from "../../src/base/plain-text.ts";
import { widen } from "../../src/live/widen.ts";
import { makeSuite, writeFiles } from "../support/live-suite.ts";
import { ROOT, scratch } from "../support/paths.ts";
import { attempt, recordJob, TICKET_PROMPT, TRACKER_RUNS, ticketRuns } from "../support/remote-verdicts.ts";
import { trackerSuite } from "../support/tracker-suite.ts";

const { values } = parseArgs({ options: { backlog: { type: "string" }, airline: { type: "string" } } });
const ASSUME = { unrecorded_writes: "assume" };

async function tickets(label: string, suite, { reference, right, wrong }, reset) {
  await reset();
  await recordJob(suite, TICKET_PROMPT, reference);
  const rows = [[label, "should", "offline", "live"]];
  for (const [should, runs] of [
    ["pass", right],
    ["fail", wrong],
  ]) {
    for (const [name, run] of Object.entries(runs)) {
      const offline = await attempt(suite, "replay", run, { task: "job" });
      await reset();
      const live = await attempt(suite, "live", run, { task: "job" });
      rows.push([name, should, `${offline.verdict}${offline.assumed ? " (assumed)" : ""}`, live.verdict]);
      for (const { verdict, reason } of [offline, live])
        if (verdict !== should) console.error(`${name}: ${verdict}: ${reason}`);
    }
  }
  console.log(`${columns(rows).join("\n")}\n`);
}

async function backlog(command: string) {
  const [home, folder] = [scratch(), scratch()];
  const suite = await makeSuite({
    servers: { s: { command, args: ["mcp", "start"], cwd: folder, env: { HOME: home } } },
    ...ASSUME,
  });
  const config =
    'project_name: "Shop"\nstatuses: ["To Do", "In Progress", "Done"]\nremote_operations: false\ncheck_active_branches: false\n';
  const file = async ({ call }, title) =>
    /task-\d+/i.exec((await call("s.task_create", { title })).text)?.[0] ?? "none";
  const runs = ticketRuns({
    file,
    list: ({ call }) => call("s.task_list"),
    assign: ({ call }, id, who) => call("s.task_edit", { id, assignee: [who] }),
    close: ({ call }, id) => call("s.task_edit", { id, status: "Done" }),
    read: ({ call }, id) => call("s.task_view", { id }),
    slow: "TASK-1",
    other: "TASK-2",
  });
  // Other people file issues too, so each live run is given another id.
  let others = 0;
  const page = (number, title) => [
    `backlog/tasks/task-${number} - ${title.replaceAll(" ", "-")}.md`,
    `---\nid: TASK-${number}\ntitle: ${title}\nstatus: To Do\nassignee: []\ncreated_date: '2026-01-05'\nlabels: []\ndependencies: []\n---\n`,
  ];
  await tickets("Backlog.md", suite, runs, () => {
    rmSync(join(folder, "backlog"), { recursive: true, force: true });
    const pages = [page(1, "Search is slow"), page(2, "Export drops accents"), page(3 + others++, "Order more paper")];
    writeFiles(folder, { "backlog/config.yml": config, ...Object.fromEntries(pages) });
  });
}

async function airline(path: string) {
  const runs = readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const tally = { lookups: 0, served: 0, runs: 0, decided: 0, differing: 0, assumed: 0 };
  for (const task of new Set(runs.map((run) => run.task))) {
    const reference = runs.find((run) => run.task === task && run.passed);
    if (!reference) continue;
    const args = [
      join(ROOT, "test/bench/airline-server.js"),
      path,
      join(dirname(path), "airline-tools.json"),
      `${task}`,
      `${reference.trial}`,
    ];
    const suite = await makeSuite({
      servers: { s: { command: process.execPath, args, env: { AIRLINE_AT: "start" } } },
      ...ASSUME,
    });
    const play =
      ({ calls }, onReply = (_tool, _reply) => {}) =>
      async (agent) => {
        for (const call of calls) onReply(call, await agent.call(`s.${call.tool}`, call.arguments));
      };
    await recordJob(suite, reference.user.join("\n"), play(reference));
    // `widen` finds the service as the reference left it.
    const config = { ...suite.config, servers: { s: { command: process.execPath, args } } };
    await widen({ cassette: suite.cassette, config, near: true, rate: 10_000 });
    for (const run of runs.filter((other) => other.task === task && other !== reference)) {
      const count = ({ tool, arguments: asked }, { served }) => {
        if (!/^get_\w+_details$/.test(tool)) return;
        tally.lookups++;
        if (served === "miss")
          console.error(`task ${task}, trial ${run.trial}: ${tool} ${JSON.stringify(asked)} missed`);
        else tally.served++;
      };
      const { verdict, reason, assumed } = await attempt(suite, "replay", play(run, count), { task: "job" });
      const isDecided = verdict === "pass" || verdict === "fail";
      const isSame = verdict === (run.passed ? "pass" : "fail");
      tally.runs++;
      tally.decided += Number(isDecided);
      tally.differing += Number(isDecided && !isSame);
      tally.assumed += Number(assumed === true);
      if (!isSame)
        console.error(
          `task ${task}, trial ${run.trial}, published as ${run.passed ? "passed" : "failed"}: ${verdict}: ${reason}`,
        );
    }
  }
  console.log(
    `Airline: ${tally.served} of ${tally.lookups} look-ups by id served. ${tally.decided} of ${tally.runs} runs have a verdict, ${tally.assumed} of them assumed, and ${tally.differing} differ from the published one.`,
  );
}

if (values.airline) await airline(resolve(values.airline));
else if (values.backlog) await backlog(resolve(values.backlog));
else {
  const suite = await trackerSuite({ remote: true, ...ASSUME });
  await tickets("tracker", suite, TRACKER_RUNS, () => rmSync(suite.database, { force: true }));
}
