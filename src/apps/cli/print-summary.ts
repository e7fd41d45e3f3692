import { listSkipped, type Summary } from "../../authoring/import/summary.ts";
import { plain } from "../../base/plain-text.ts";
import { EXIT, type ExitCode } from "../../base/reprise-error.ts";
import { print, warn } from "../terminal/terminal.ts";

/** Returns the exit code, which says whether anything was skipped. */
export function printSummary(summary: Summary, out: string): ExitCode {
  const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const { tasks, takes, skipped, losses } = summary;
  for (const line of listSkipped(summary)) warn(line);
  print(plain(`Wrote ${counted(tasks, "task")} and ${counted(takes, "take")} to ${out}.`));
  if (skipped.length > 0) print(`Skipped ${counted(skipped.length, "row")}.`);
  if (losses.size > 0) print("Not carried over as it was:");
  for (const [what, count] of losses) print(plain(`${String(count).padStart(7)}  ${what}`));
  return skipped.length > 0 ? EXIT.failed : EXIT.done;
}
