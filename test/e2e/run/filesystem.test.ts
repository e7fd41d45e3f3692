import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { READ, salesSuite, TOTAL, WRITE } from "../../eval/harness/sales-suite.ts";
import { outcomes } from "./live-then-replay.ts";

const writing = (content) => ["fs__write_file", { path: "@/report.txt", content }];

test("the real filesystem server is probed in a sandbox per attempt, and the run replays without it", async () => {
  const suite = salesSuite([TOTAL]);
  const plan = {
    "total#1": [READ, WRITE],
    "total#2": [READ],
    "total#3": [READ, writing("1570")],
    "total#4": [READ, writing("1751")],
  };
  const expected = [
    ["pass", true, true, true, true],
    ["fail", true, false, false, false],
    ["fail", true, true, false, false],
  ];
  expect(await outcomes(suite, "live", plan, 3, "--jobs", "3")).toEqual(expected);
  expect(await outcomes(suite, "record", plan, 3)).toEqual(expected);

  rmSync(join(suite, "world"), { recursive: true });
  writeFileSync(join(suite, "reprise.yaml"), "servers: { fs: { command: no-such-server } }");
  const replayed = await outcomes(suite, "replay", plan, 4);
  expect(replayed.slice(0, 3)).toEqual(expected);
  expect([replayed[3][0], replayed[3][4]]).toEqual(["inconclusive", null]);
});
