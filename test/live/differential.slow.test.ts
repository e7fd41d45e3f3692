import { expect, test } from "vitest";
import { widen } from "../../src/live/widen.ts";
import { differential } from "../support/differential.ts";
import { filesystemScenario, memoryScenario } from "../support/random-agents.ts";

test.each([filesystemScenario(3), memoryScenario(6)])(
  "replay agrees with the real $name server on all that it calls faithful, and widen makes that most calls",
  async (scenario) => {
    const { suite, compare, close } = await differential(scenario);
    const readers = await compare({ agents: 2, before: 1, calls: 80, strayShare: 0, seed: 1 });
    const strays = await compare({ agents: 2, before: 1, calls: 120, strayShare: 0.7, seed: 11 });
    close();

    expect([readers, strays].flatMap(({ before, after }) => [...before.lies, ...after.lies])).toEqual([]);
    expect(readers.after.faithful / readers.after.calls).toBeGreaterThanOrEqual(0.95);
    expect(readers.before.faithful / readers.before.calls).toBeLessThan(0.5);
    expect(strays.after.faithful / strays.after.calls).toBeGreaterThan(strays.before.faithful / strays.before.calls);
    // The comparison can tell a wrong answer: it catches a cache that ignores the writes.
    expect(readers.after.cacheWrong).toBeGreaterThan(0);
    expect(await widen(suite)).toMatchObject({ sent: 0, recorded: 0 });
  },
  240_000,
);
