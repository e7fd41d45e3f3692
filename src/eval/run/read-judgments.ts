import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { asObject, tryParseJson } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { JUDGMENTS_FORMAT, type Judgment } from "./judgment.ts";

export function judgmentsPath(run: string): string {
  return join(run, "judgments.jsonl");
}

/** Each model's judgment of each take of a run. Empty if the run was never judged. */
export function readJudgments(run: string): Judgment[] {
  const path = judgmentsPath(run);
  if (!existsSync(path)) return [];
  const lines = readFileSync(path, "utf8").split("\n");
  return lines.flatMap((line, index) => {
    if (line.trim() === "") return [];
    const found = asObject(tryParseJson(line.trim()));
    if (Number(found.format) > JUDGMENTS_FORMAT) {
      throw new RepriseError("too-new", `${path} was written by a newer Reprise. Upgrade to read it.`);
    }
    const named = [found.take, found.task_id, found.model].every((field) => typeof field === "string");
    if (named && [found.claims, found.failure_modes, found.second_opinions].every(Array.isArray))
      return [found as unknown as Judgment];
    throw new RepriseError(
      "judgments-damaged",
      `Line ${index + 1} of ${path} is not a judgment. Delete the file and run "reprise judge" again; its answers are cached.`,
    );
  });
}
