import type { AttemptEnding } from "../run/run-format.ts";
import { count, counted } from "./figures.ts";
import type { AttemptResult, TaskResults } from "./results.ts";

const MAX_NAMED = 12;

const CUT_SHORT: Partial<Record<AttemptEnding, string>> = {
  exit: "crashed",
  timeout: "timed out",
  "call-limit": "used up its calls",
  "turn-limit": "used up its turns",
};

/** What a reader must know of a run's attempts before trusting its figures. */
export function attemptNotices(tasks: readonly TaskResults[]): string[] {
  const all = tasks.flatMap(({ id, attempts }) =>
    attempts.map((result, index) => ({ result, name: `${id}#${index + 1}` })),
  );
  const notice = (test: (attempt: AttemptResult) => unknown, text: (names: string) => string): string[] => {
    const found = all.filter(({ result }) => test(result)).map(({ name }) => name);
    const names = found.slice(0, MAX_NAMED).join(", ") + (found.length > MAX_NAMED ? ", ..." : "");
    return found.length === 0 ? [] : [`${count(found.length)} of ${counted(all.length, "attempt")}: ${text(names)}`];
  };
  const resumed = 'The same "reprise run" command, without --fresh,';
  return [
    ...notice(
      ({ status }) => status === "missing",
      () => `no result yet. ${resumed} finishes the run.`,
    ),
    ...notice(
      ({ status }) => status === "error",
      () => `the set-up failed. ${resumed} retries them.`,
    ),
    ...Object.entries(CUT_SHORT).flatMap(([ending, what]) =>
      notice(
        ({ status, ended }) => status === "pass" && ended === ending,
        (names) => `passed although the agent ${what}: ${names}.`,
      ),
    ),
    ...notice(
      ({ status, assumed }) => status === "pass" && assumed,
      (names) => `passed on an assumed write, which the real server might have refused: ${names}.`,
    ),
    ...notice(
      ({ judged }) => judged,
      () => "the checker could not decide, so the verdict is a model's judgment.",
    ),
  ];
}
