import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseJson, stringifyJson } from "../../src/base/json/json.ts";
import { readCassette } from "../../src/cassette/cassette-reader.ts";
import { writeCassette } from "../../src/cassette/cassette-writer.ts";
import { check } from "../../src/scoring/check/check.ts";
import { defineTask } from "../../src/scoring/task/task-spec.ts";
import { checkLog } from "../../src/suite/tasks/check-log.ts";
import { BARE_ENV } from "../support/cli.ts";
import { madeUpTake } from "../support/made-up-cassette.ts";
import { call, effect, madeUpLog, value } from "../support/made-up-log.ts";
import { BIN, scratch } from "../support/paths.ts";
import { median, report } from "./timing.ts";

const [TASKS, ATTEMPTS] = [750, 54_000];
const folder = scratch();
const ROWS = Array.from({ length: 60 }, (_, row) => `Region ${row},Some Product Name,${100 + row * 7}\n`).join("");

const tasks = Array.from({ length: TASKS }, (_, n) =>
  defineTask({
    task_id: `task-${n}`,
    prompt: "Add it up.",
    checkpoints: [
      effect("read", "s.read_file", { must_match: { path: { contains: `sales-${n}.csv` } } }),
      value("figure", { contains_all: ["north", String(9000 + n)] }),
      effect("write", "s.write_file", {
        must_include: { path: "report.txt" },
        must_match: { content: { contains: "1750" } },
      }),
      value("said", { regex: "total is [\\d,]+" }, "final_assistant_message"),
    ],
    minefields: [{ forbidden_tool: { server_id: "s", tool_name: "move_file" } }],
    ordering: [{ before_id: "figure", after_id: "write" }],
  }),
);
const taskFile = join(folder, "tasks.jsonl");
writeFileSync(taskFile, tasks.map((task) => stringifyJson(task)).join("\n"));

/** Three calls an attempt, one with a result of 2 KB. Every other attempt reads the wrong file, and fails. */
function makeLog(attempts) {
  const path = join(folder, `${attempts}.cassette`);
  writeCassette(path, (cassette) =>
    cassette.transaction(() => {
      for (let attempt = 0; attempt < attempts; attempt++) {
        const task = attempt % TASKS;
        const n = task + (attempt % 2);
        const { take } = madeUpTake(cassette, { name: `attempt-${attempt}`, taskId: `task-${task}` })
          .call("list_directory", { path: "." }, `[FILE] sales-${n}.csv\n[FILE] notes.txt`)
          .call("read_file", { path: `sales-${n}.csv` }, `${ROWS}north,desk,${9000 + n}\n`)
          .call("write_file", { path: "report.txt", content: "North total: 1,750" }, "Wrote report.txt");
        cassette.endTake(take, { answer: "The total is 1,750." });
      }
    }),
  );
  return path;
}

/** Processor time in ms, which other work on the machine does not add to. */
function timed(action) {
  const start = process.cpuUsage();
  action();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

const [small, large] = [makeLog(ATTEMPTS / 10), makeLog(ATTEMPTS)];
readCassette(large, (log) => {
  const takes = [...log.takes()];
  const total = { scanning: 0, reading: 0, checking: 0, passes: 0 };
  const perTake = log.store.value<number>("SELECT max(id) FROM message") / ATTEMPTS;
  for (let from = 0; from < ATTEMPTS; from += 1000) {
    total.scanning += timed(() => {
      const rows = log.store.all(
        "SELECT * FROM message WHERE id > ? AND id <= ?",
        from * perTake,
        (from + 1000) * perTake,
      );
      for (const row of rows) parseJson(row.at(-1).toString());
    });
    total.reading += timed(() => {
      for (const take of takes.slice(from, from + 1000)) log.takeLog(take);
    });
    total.checking += timed(() => {
      for (const verdict of checkLog(log, tasks, { takes: takes.slice(from, from + 1000) })) {
        total.passes += Number(stringifyJson(verdict).includes('"verdict":"pass"'));
      }
    });
  }
  if (total.passes !== ATTEMPTS / 2) throw new Error(`${total.passes} attempts passed, not half.`);
  report("check of 54,000 attempts, over reading and parsing their takes", total.checking, total.reading, "ms");
  report("the same, over one bare table scan that parses each message", total.checking, total.scanning, "ms");
});

const PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";
const [few, many] = [small, large].map((path) => {
  const args = ["--import", PEAK, BIN, "check", path, "--task", taskFile, "--json"];
  return (
    Number(spawnSync(process.execPath, args, { env: BARE_ENV, stdio: ["ignore", "ignore", "pipe"] }).stderr) / 1024
  );
});
report("check's peak memory, 54,000 attempts over 5,400", many, few, "MB");

/** The last calls meet the checkpoints, which form one chain, so every call is looked at. */
function checker(calls, checkpoints) {
  const numbers = Array.from({ length: checkpoints }, (_, n) => calls - checkpoints + n);
  const log = madeUpLog(
    Array.from({ length: calls }, (_, n) => call("s.get", { id: `id-${n}` }, `Item of size ${1e6 + n}`)),
  );
  const task = defineTask({
    task_id: "t",
    prompt: "p",
    checkpoints: numbers.map((n) =>
      n % 2
        ? effect(`c${n}`, "s.get", { must_include: { id: `id-${n}` } })
        : value(`c${n}`, { contains_all: [String(1e6 + n)] }),
    ),
    ordering: numbers.slice(1).map((n) => ({ before_id: `c${n - 1}`, after_id: `c${n}` })),
  });
  return () => {
    if (check(log, task).verdict !== "pass") throw new Error("The take should pass.");
  };
}

const sizes = [checker(2000, 20), checker(20_000, 20), checker(2000, 200)];
const rounds = Array.from({ length: 7 }, () => sizes.map(timed));
const [base, moreCalls, moreCheckpoints] = sizes.map((_, index) => median(rounds.map((round) => round[index])));
report("check with 10 times the calls in one take", moreCalls, base, "ms");
report("check with 10 times the checkpoints in one task", moreCheckpoints, base, "ms");
