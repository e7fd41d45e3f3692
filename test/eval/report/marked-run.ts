import { join } from "node:path";
import { madeUpRun } from "../../support/made-up-run.ts";
import { scratch } from "../../support/paths.ts";

const VERDICTS = { p: "pass", f: "fail", i: "inconclusive", e: "error" };

/** A row of marks for each task; `-` is an attempt with no result. */
export function runOf(rows: string[], agent = "a", extra = {}) {
  return madeUpRun(join(scratch(), "run"), {
    tasks: rows.length,
    manifest: { agent, k: rows[0].length },
    result(_, attempt, index) {
      const verdict = VERDICTS[rows[index][attempt - 1]];
      return verdict && { verdict, failure_modes: verdict === "fail" ? ["tool_blindness"] : [], ...extra };
    },
  });
}
