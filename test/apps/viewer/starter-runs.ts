import { createHash } from "node:crypto";
import { join } from "node:path";
import { mapStrings } from "../../../src/base/json/json.ts";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { run } from "../../eval/harness/sales-suite.ts";
import { ROUTES } from "../../starter/routes.js";
import { scratch } from "../../support/paths.ts";

const draw = (taskId, attempt) => createHash("sha256").update(`${taskId} ${attempt}`).digest()[0];

const FLAWS = {
  /** Takes a task's wrong turn now and then. */
  careless: ({ reference, slip }, taskId, attempt) => (slip && draw(taskId, attempt) % 3 === 0 ? slip : reference),
  /** Stops after two calls. On one task, it first asks for a file that was never recorded. */
  hasty({ reference }, taskId) {
    const [first] = reference.calls;
    const astray = { ...first, args: { path: "${workdir}/docs/policies/meals.md" } };
    if (taskId === "meal-allowance") return { calls: [astray], answer: "I could not find the policy." };
    return reference.calls.length <= 2 ? reference : { calls: reference.calls.slice(0, 2), answer: "All done." };
  },
};

/** Runs of the starter suite by the reference and by two scripted agents, in this process. No model is involved. */
export async function starterRuns(folder = scratch(), suite = "starter") {
  const agents = Object.entries(FLAWS).map(([name, flaw]) => ({
    name: `scripted-${name}`,
    settings: { name },
    async attempt({ taskId, attempt, take }) {
      const { calls, answer } = flaw(ROUTES[taskId], taskId, attempt);
      const callers = new Map();
      for (const { server, tool, args } of calls) {
        if (!callers.has(server)) callers.set(server, await Caller.connect(take.dial(server)));
        await callers.get(server).callTool(
          tool,
          mapStrings(args, (text) => text.replace("${workdir}", take.workdir)),
        );
      }
      return { answer };
    },
  }));
  const runs = [];
  for (const agent of ["reference", ...agents])
    runs.push((await run({ suite, agent, k: 3, out: join(folder, agent.name ?? agent) })).out);
  return runs;
}
