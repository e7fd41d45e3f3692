import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reprise } from "../../support/cli.ts";
import { attempt, recordJob, TICKET_PROMPT, TRACKER_RUNS } from "../../support/remote-verdicts.ts";
import { trackerSuite } from "../../support/tracker-suite.ts";

test("one recording of a tracker decides right and wrong runs offline, and its reference passes live under new ids", async () => {
  const suite = await trackerSuite({ remote: true, unrecorded_writes: "assume" });
  const { reference, right, wrong } = TRACKER_RUNS;
  await recordJob(suite, TICKET_PROMPT, reference);
  for (const [should, runs] of Object.entries({ pass: right, fail: wrong })) {
    for (const [name, run] of Object.entries(runs)) {
      expect([name, (await attempt(suite, "replay", run, { task: "job" })).verdict]).toEqual([name, should]);
    }
  }
  rmSync(suite.database);
  const live = await reprise([
    "run",
    suite.dir,
    "--reference",
    "--mode",
    "live",
    "--min-pass",
    "1",
    "--out",
    join(suite.dir, "run"),
  ]);
  expect(live.code, live.stdout + live.stderr).toBe(0);
});
