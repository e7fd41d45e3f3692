import { expect, test } from "vitest";
import { Progress } from "../../../src/apps/terminal/progress.ts";
import { selectTasks } from "../../../src/eval/harness/select-tasks.ts";
import { idsInShard, parseShard } from "../../../src/eval/harness/shard.ts";
import { defineTask } from "../../../src/scoring/task/task-spec.ts";
import { NORTH, TOTAL } from "./sales-suite.ts";

test("filters join by and, their values by or, and one that matches nothing is refused", () => {
  const ids = (filters) => selectTasks([TOTAL, NORTH].map(defineTask), filters).map(({ task_id }) => task_id);
  expect(ids({ tag: ["read", "write"] })).toEqual(["total", "north"]);
  expect(ids({ task: ["*t*"], category: ["random"] })).toEqual(["north"]);
  expect(() => ids({ task: ["total", "nort"] })).toThrow('No task matches --task "nort". Did you mean "north"?');
  expect(() => ids({ task: ["n.rth"] })).toThrow(/No task matches/);
});

test.each([
  ["2/8", {}, 2, 8],
  ["auto/4", { JOB_COMPLETION_INDEX: "0" }, 1, 4],
  ["auto", { SLURM_ARRAY_TASK_ID: "3", SLURM_ARRAY_TASK_MIN: "0", SLURM_ARRAY_TASK_COUNT: "4" }, 4, 4],
  ["auto", { SLURM_ARRAY_TASK_ID: "3", SLURM_ARRAY_TASK_MIN: "1", SLURM_ARRAY_TASK_COUNT: "4" }, 3, 4],
  ["auto/3", { SLURM_ARRAY_TASK_ID: "20", SLURM_ARRAY_TASK_MIN: "10", SLURM_ARRAY_TASK_STEP: "5" }, 3, 3],
])("--shard %s under %o", (text, env, index, count) => {
  expect(parseShard(text, env)).toEqual({ index, count });
});

test.each(["0/4", "5/4", "2", "1/0", "-1/4", "1.5/4", "auto/4", "a/b", ""])("--shard %j is refused", (text) => {
  expect(() => parseShard(text, {})).toThrow(/--shard/);
});

test("each task is in exactly one shard, the shards are even, and the order of the tasks does not matter", () => {
  const ids = Array.from({ length: 30 }, (_, index) => `task-${index}`);
  const split = (given) => [1, 2, 3, 4].map((index) => [...idsInShard(given, { index, count: 4 })]);
  expect(split(ids).flat().sort()).toEqual(ids.toSorted());
  expect(split(ids).map(({ length }) => length)).toEqual([8, 8, 7, 7]);
  expect(split(ids.toReversed())).toEqual(split(ids));
});

test("progress estimates what is left, and tells each cause of an error once", async () => {
  const [written, warned] = [[], []];
  let now = 0;
  const progress = new Progress(
    { isTTY: true, write: (text) => written.push(text) },
    (text) => warned.push(text),
    () => now,
  );
  progress.begin({ due: 12, kept: 0, reruns: 0 });
  for (const verdict of ["pass", "error", "error"]) progress.attempted({ verdict, take: "t", error: "No server." });
  now = 60_000;
  expect(progress.line()).toBe("3/12 attempts, 1 pass, 2 error, about 3 min left");
  expect(warned).toEqual(["t: No server."]);
  if (process.env.TERM !== "dumb") await expect.poll(() => written.join("")).toMatch(/\[#{6} {18}\] 3\/12/);
  progress.end();
});
