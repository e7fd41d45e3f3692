import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { Simulation } from "../../../src/engine/simulator/simulation.ts";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { scratch } from "../../support/paths.ts";
import { MEMORY_SIMULATOR, memoryCalls, realMemory, STARTER } from "./memory-calls.ts";

test("the starter's simulator agrees with the real memory server on 2,000 random calls", async () => {
  const file = join(scratch(), "memory.jsonl");
  const state = JSON.parse(readFileSync(join(STARTER, "simulators/memory.state.json"), "utf8"));
  copyFileSync(join(STARTER, "world/memory.jsonl"), file);
  const real = await Caller.connect(realMemory(file));
  let simulation = new Simulation({ code: MEMORY_SIMULATOR, state, now: 0 });
  const disagreements = [];
  let errors = 0;
  try {
    expect((await real.callTool("read_graph")).result.structuredContent).toEqual(state);
    for (const [tool, args] of memoryCalls(8, 2000)) {
      const [{ result }, simulated] = await Promise.all([real.callTool(tool, args), simulation.call(tool, args)]);
      if (!isDeepStrictEqual(simulated.result, result)) disagreements.push({ tool, args, result, simulated });
      if (result.isError) errors++;
      simulation = simulated.next ?? simulation;
    }
  } finally {
    await real.close();
  }
  expect(disagreements.slice(0, 2)).toEqual([]);
  expect(errors).toBeGreaterThan(150);
  expect(errors).toBeLessThan(600);
});
