import { draw } from "../base/seeded.ts";
import type { Guard, Intervention } from "../engine/proxy/guard.ts";
import type { Fault } from "../scoring/task/task-spec.ts";
import type { TakeRequest } from "./stage.ts";
import type { ToolSet } from "./tool-set.ts";

const DELAY_MS = 1000;
const MESSAGES = {
  error: "The service is temporarily unavailable. The call was not made.",
  timeout: "The request timed out. The call was not made.",
};

export interface Conditions extends Pick<TakeRequest, "seed" | "limit"> {
  visible: ToolSet | undefined;
  faults: readonly Fault[];
}

/** A take's call limit, hidden tools and faults, as a guard for each server. Calls are counted across all of them. */
export function interventions({ visible, faults, seed = "", limit }: Conditions): (server: string) => Guard {
  const planned = faults.map((fault, index) => ({ fault, first: firstCall(fault, draw(seed, index)), seen: 0 }));
  let calls = 0;
  return (server) => (tool) => {
    if (limit && ++calls > limit.calls) {
      limit.reached();
      return { refuse: `The limit of ${limit.calls} tool calls is used up. The call was not made.` };
    }
    if (visible && !visible.has(`${server}.${tool}`)) return { refuse: `Unknown tool: ${tool}` };
    let found: Intervention | undefined;
    for (const plan of planned) {
      const { server_id = server, tool_name = tool, times = 1 } = plan.fault;
      if (server_id !== server || tool_name !== tool) continue;
      const past = ++plan.seen - plan.first;
      if (past >= 0 && past < times) found = { ...interventionFor(plan.fault), ...found };
    }
    return found;
  };
}

function firstCall({ nth = 1 }: Fault, chance: number): number {
  if (typeof nth === "number") return nth;
  return Math.min(...nth) + Math.floor(chance * (Math.abs(nth[1] - nth[0]) + 1));
}

function interventionFor({ kind, message, delay_ms }: Fault): Intervention {
  const delayMs = delay_ms ?? (kind === "error" ? 0 : DELAY_MS);
  return kind === "delay" ? { delayMs } : { refuse: message ?? MESSAGES[kind], delayMs };
}
