/**
 * What local servers and their changes cost. An attempt is set against copying its world and starting its servers by
 * hand, and finding the changes against one copy or dump of the same state. It needs PostgreSQL and `sqlite3`.
 */

import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { Caller } from "../../src/mcp/client/caller.ts";
import { dialStdio } from "../../src/mcp/transport/stdio-upstream.ts";
import { openStage } from "../../src/stage/open-stage.ts";
import { defineConfig } from "../../src/suite/config/config.ts";
import { openSandbox } from "../../src/suite/sandbox/sandbox.ts";
import { planSandbox } from "../../src/suite/sandbox/sandbox-plan.ts";
import { watchState } from "../../src/suite/state/watch-state.ts";
import { startCluster } from "../e2e/postgres-cluster.ts";
import { writeFiles } from "../suite/state/sandboxed.ts";
import { BARE_ENV } from "../support/cli.ts";
import { BIN, FILESYSTEM_SERVER, MEMORY_SERVER, scratch } from "../support/paths.ts";
import { median, report } from "./timing.ts";

const ROUNDS = 3;
const TEXT = "The quick brown fox jumps over the lazy dog.\n".repeat(24);
const TABLE = "CREATE TABLE orders (id INTEGER PRIMARY KEY, customer int, status text, note text, total real)";
const ROW = "n, n % 1000, 'open', 'A note on order ' || n, n * 1.5";

async function timed(action: () => unknown) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

function fillWithFiles(world: string, count: number) {
  for (let folder = 0; folder < count / 100; folder++) {
    mkdirSync(join(world, `${folder}`), { recursive: true });
    for (let file = 0; file < 100; file++) writeFileSync(join(world, `${folder}/${file}.txt`), TEXT);
  }
}

async function attemptCost(files: number) {
  const suite = scratch();
  const servers = (workdir) => ({
    fs: { command: process.execPath, args: [FILESYSTEM_SERVER, workdir] },
    memory: { command: process.execPath, args: [MEMORY_SERVER], env: { MEMORY_FILE_PATH: `${workdir}/memory.jsonl` } },
  });
  const calls = (workdir) => ({
    fs: ["write_file", { path: `${workdir}/0/0.txt`, content: "new" }],
    memory: ["create_entities", { entities: [{ name: "A", entityType: "fact", observations: [] }] }],
  });
  const task = {
    task_id: "job",
    prompt: "Go.",
    checkpoints: [{ kind: "change", target: "file:0/0.txt", op: "changed" }],
  };
  const config = { servers: servers("${workdir}"), sandbox: { copy: "world", local: ["fs", "memory"] } };
  writeFiles(suite, { "reprise.yaml": JSON.stringify(config), "tasks/job.json": JSON.stringify(task) });
  fillWithFiles(join(suite, "world"), files);
  const work = async (workdir, dialOf) => {
    const callers = [];
    for (const [server, [tool, args]] of Object.entries(calls(workdir))) {
      callers.push(await Caller.connect(dialOf(server)));
      await callers.at(-1).list("tools/list");
      await callers.at(-1).callTool(tool, args);
    }
    await Promise.all(callers.map((caller) => caller.close()));
  };

  const stage = await openStage({ source: suite, mode: "record" });
  const take = await stage.openTake({ taskId: "job" });
  await work(take.workdir, (server) => take.dial(server));
  await take.end({ answer: "" });
  await stage.close();

  const byHand = async () => {
    const workdir = join(suite, "copy");
    execFileSync("cp", ["-a", join(suite, "world"), workdir]);
    await work(workdir, (server) => dialStdio(servers(workdir)[server]));
    execFileSync("rm", ["-r", workdir]);
  };
  const run = (k) => {
    const args = [
      BIN,
      "run",
      suite,
      "--reference",
      "-k",
      `${k}`,
      "--jobs",
      "1",
      "--min-pass",
      "1",
      "--out",
      join(scratch(), "run"),
    ];
    return timed(() => execFileSync(process.execPath, args, { env: BARE_ENV, stdio: "pipe" }));
  };
  const [ours, theirs] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(((await run(7)) - (await run(1))) / 6);
    for (let again = 0; again < 3; again++) theirs.push(await timed(byHand));
  }
  report(`an attempt on two local servers and ${files} files / by hand`, median(ours), median(theirs), "ms");
}

/** In a process of its own, so that its peak memory is that of this case alone. Both readings of the state count. */
async function findChanges({ dir, sandbox, write }) {
  const plan = planSandbox(defineConfig({ sandbox }, dir));
  const opened = await openSandbox(plan);
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    let watch;
    let changes;
    const before = await timed(async () => (watch = await watchState(plan, opened)));
    execFileSync(
      write[0],
      write.slice(1).map((word) => word.replace("ROUND", `${round}`)),
      { cwd: opened.workdir },
    );
    times.push(before + (await timed(async () => (changes = await watch.changes()))));
    if (changes.length === 0) throw new Error("No change was found.");
    rmSync(opened.scratch, { recursive: true });
  }
  await opened.close();
  console.log(JSON.stringify({ time: median(times), peak: process.resourceUsage().maxRSS / 1024 }));
}

async function compare(what: string, size: number, prepare) {
  const results = [];
  for (const count of [size, size * 10]) {
    const dir = scratch();
    mkdirSync(join(dir, "world"));
    const { sandbox = { copy: "world" }, write, dump } = prepare(join(dir, "world"), count);
    const args = ["--import", "tsx", fileURLToPath(import.meta.url), JSON.stringify({ dir, sandbox, write })];
    const { time, peak } = JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
    const dumps = [];
    for (let round = 0; round < (count === size ? ROUNDS : 1); round++)
      dumps.push(await timed(() => dump(join(dir, `dump-${round}`))));
    report(`changes among ${count} ${what}, peak ${peak.toFixed(0)} MB / one copy or dump`, time, median(dumps), "ms");
    results.push(time);
    rmSync(dir, { recursive: true });
  }
  report(`changes among ten times the ${what} / the smaller case`, results[1], results[0], "ms");
}

if (process.argv[2]) await findChanges(JSON.parse(process.argv[2]));
else {
  for (const files of [100, 1000]) await attemptCost(files);
  await compare("files", 10_000, (world, count) => {
    fillWithFiles(world, count);
    return {
      write: ["sh", "-c", "for n in 0 1 2 3 4 5 6 7 8 9; do echo ROUND >> $n/1.txt; done"],
      dump: (to) => execFileSync("cp", ["-a", world, to]),
    };
  });
  const update = "UPDATE orders SET status = 'paid ROUND' WHERE id % 10000 = 0";
  await compare("SQLite rows", 100_000, (world, count) => {
    const file = join(world, "shop.db");
    new Database(file)
      .exec(
        `${TABLE}; WITH RECURSIVE i(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM i LIMIT ${count}) INSERT INTO orders SELECT ${ROW} FROM i`,
      )
      .close();
    return {
      write: ["sqlite3", "shop.db", update],
      dump: (to) => execFileSync("sqlite3", [file, `.output ${to}`, ".dump"]),
    };
  });
  const { url, bin, psql, ask, remove } = await startCluster();
  await compare("PostgreSQL rows", 100_000, (_, count) => {
    const name = `shop${count}`;
    ask("postgres", `CREATE DATABASE ${name}`);
    ask(name, `${TABLE}; INSERT INTO orders SELECT ${ROW} FROM generate_series(1, ${count}) n`);
    ask(name, "VACUUM");
    const dump = (to) => execFileSync(join(bin, "pg_dump"), ["-f", to, `${url}/${name}`]);
    return { sandbox: { state: { shop: { postgres: `${url}/${name}` } } }, write: psql(name, update), dump };
  }).finally(remove);
}
