import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { isRun } from "../../../src/eval/run/run-reader.ts";
import { contents, GOOD, recordedSuite, salesSuite, scriptedAgent } from "../../eval/harness/sales-suite.ts";
import { BARE_ENV, reprise } from "../../support/cli.ts";
import { BIN, scratch } from "../../support/paths.ts";
import { seeded } from "../../support/random.ts";

const sizeOf = (path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** The processes that inherited this temporary folder. Linux only. */
function processesUnder(temporary) {
  return readdirSync("/proc").filter((pid) => {
    try {
      const inside = readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(temporary);
      return /^\d+$/.test(pid) && inside;
    } catch {
      return false;
    }
  });
}

test.each([
  ["replay", recordedSuite, 1500, 30, () => ["--reference"]],
  ["record", salesSuite, 8, 400, () => ["--jobs", "2", "--agent", scriptedAgent(GOOD, "{prompt_file}")]],
])(
  "a run in %s that is killed at random moments loses nothing and ends whole",
  async (mode, makeSuite, k, spreadMs, agent) => {
    const [suite, out, temporary] = [await makeSuite(), join(scratch(), "run"), scratch()];
    const args = ["run", suite, "--mode", mode, "-k", `${k}`, "--out", out, ...agent()];
    const env = { ...BARE_ENV, TMPDIR: temporary };
    const random = seeded(13);
    const results = join(out, "attempts.jsonl");
    let finished = [];
    let killed = 0;
    for (let round = 0; round < 12; round++) {
      const size = sizeOf(results);
      const child = spawn(process.execPath, [BIN, ...args], { env, stdio: "ignore" });
      const exited = once(child, "exit");
      // Some die as they start up, and the rest once they are at work.
      const ready = round % 3 === 0 ? () => existsSync(join(out, "run.lock")) : () => sizeOf(results) > size;
      while (child.exitCode === null && !ready()) await setTimeout(2);
      await setTimeout(random.below(spreadMs));
      child.kill("SIGKILL");
      if ((await exited)[1] === "SIGKILL") killed++;
      if (!isRun(out)) continue;
      const { attempts, reader } = contents(out);
      const now = new Set(attempts.map((attempt) => JSON.stringify(attempt)));
      expect(finished.filter((attempt) => !now.has(attempt))).toEqual([]);
      finished = [...now];
      if (attempts.length > 0)
        expect(readCassette(reader.logPath, (log) => attempts.every(({ take }) => log.take(take).endedAt))).toBe(true);
    }
    expect(killed).toBeGreaterThan(3);

    const { code, stderr } = await reprise([...args, "--min-pass", "1"], { env });
    expect(code, stderr).toBe(0);
    const { attempts, reader } = contents(out);
    expect(attempts).toHaveLength(2 * k);
    expect(readFileSync(results, "utf8").trim().split("\n")).toHaveLength(2 * k);
    expect(readCassette(reader.logPath, (log) => [...log.takes()].length)).toBe(2 * k);
    expect(
      readCassette(join(suite, "suite.cassette"), (cassette) =>
        [...cassette.takes()].every((take) => cassette.status(take) === "ended"),
      ),
    ).toBe(true);
    expect(readdirSync(out).sort()).toEqual(["attempts.jsonl", "run.cassette", "run.json", "tasks.jsonl"]);
    expect(readdirSync(temporary).flatMap((base) => readdirSync(join(temporary, base)))).toEqual([]);
    await expect.poll(() => processesUnder(temporary)).toEqual([]);
  },
);
