import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { readCassette } from "../../src/cassette/cassette-reader.ts";
import { BARE_ENV, reprise } from "../support/cli.ts";
import { recordTake, replayed, type Step } from "../support/live-suite.ts";
import { notesSuite } from "../support/notes-suite.ts";
import { BIN, scratch } from "../support/paths.ts";
import { seeded } from "../support/random.ts";

const NOTES = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`n${index}`, `note ${index}`]));
const WRITES: Step[] = ["n1", "n2"].map((id) => ["own.put_note", { id, value: "new" }]);

async function setUp() {
  const suite = await notesSuite({}, { "world/notes.json": JSON.stringify(NOTES) });
  await recordTake(suite, WRITES);
  const env = { TMPDIR: scratch() };
  /** Sends a signal once the server has had this many more calls. */
  const interrupt = async (signal: NodeJS.Signals, calls: number) => {
    const wanted = suite.reached("own").length + calls;
    const child = spawn(process.execPath, [BIN, "widen", suite.dir, "--rate", "500"], {
      env: { ...BARE_ENV, ...env },
      stdio: "ignore",
    });
    const exited = once(child, "exit");
    await vi.waitUntil(() => suite.reached("own").length >= wanted || child.exitCode !== null, {
      timeout: 60_000,
      interval: 2,
    });
    child.kill(signal);
    return exited;
  };
  const sandboxes = () => readdirSync(env.TMPDIR).flatMap((name) => readdirSync(join(env.TMPDIR, name)));
  return { suite, env, interrupt, sandboxes };
}

const answersIn = (path: string) =>
  readCassette(
    path,
    (cassette) =>
      [...cassette.takes()]
        .flatMap((take) => [...cassette.exchanges(take)])
        .filter(({ tool, served }) => tool && served).length,
  );

test("kill -9 at random moments loses no answer, and the next run finishes and clears up", async () => {
  const { suite, env, interrupt, sandboxes } = await setUp();
  const random = seeded(4);
  let abandoned = 0;
  for (let kills = 1; kills <= 5; kills++) {
    await interrupt("SIGKILL", 1 + random.below(120));
    // Each kill may catch one call on its way.
    expect(answersIn(suite.cassette)).toBeGreaterThanOrEqual(suite.reached("own").length - kills);
    abandoned += sandboxes().length;
  }
  expect(abandoned).toBeGreaterThan(0);
  expect((await reprise(["widen", suite.dir], { env })).code).toBe(0);
  expect(sandboxes()).toEqual([]);

  const reads = Object.keys(NOTES).map((id): Step => ["own.get_note", { id }]);
  const said = await replayed(suite, [...reads, WRITES[1], ...reads]);
  const before = Object.values(NOTES).map((note) => `exact: ${note}`);
  expect(said).toEqual([...before, "exact: Saved n2", ...before.with(2, "exact: new")]);
}, 120_000);

test("SIGINT stops it cleanly", async () => {
  const { interrupt, sandboxes } = await setUp();
  expect(await interrupt("SIGINT", 5)).toEqual([1, null]);
  expect(sandboxes()).toEqual([]);
});
