import type { Exchange } from "../../cassette/records.ts";
import { TARGET_KINDS, targetPattern } from "../task/target-pattern.ts";
import type { TaskSpec } from "../task/task-spec.ts";
import type { Trace } from "./trace.ts";

/** What a task's `nothing_else` lets through. */
export interface Exceptions {
  hasTarget(target: string): boolean;
  hasCall(call: Exchange): boolean;
}

export function exceptionsOf({ nothing_else }: TaskSpec, trace: Trace): Exceptions {
  const names = typeof nothing_else === "object" ? nothing_else.except : [];
  const targets = names.filter((name) => TARGET_KINDS.test(name));
  // A file stands for its records, and a folder, a table or a record for what is in it.
  const patterns = targets.flatMap((name) => [
    name,
    name.replace(/^file:/, "record:"),
    name.replace(/^table:/, "row:"),
  ]);
  const tests = [...new Set(patterns)].flatMap((name) => [
    targetPattern(name),
    targetPattern(`${name.replace(/\/$/, "")}/**`),
  ]);
  return {
    hasTarget: (target) => tests.some((test) => test(target)),
    hasCall: ({ server, tool = "" }) =>
      names.some((name) => {
        const own = name.startsWith(`${server}.`) ? name.slice(server.length + 1) : undefined;
        return own === "*" || (own !== undefined && trace.keyOf(server, own) === trace.keyOf(server, tool));
      }),
  };
}
