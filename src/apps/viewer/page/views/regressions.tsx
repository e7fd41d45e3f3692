import type { JSX } from "preact";
import type { TaskList } from "../../../../eval/report/baseline.ts";
import { count, counted } from "../../../../eval/report/figures.ts";
import type { Status } from "../../../../eval/report/metrics.ts";
import type { Regressions } from "../../api/api.ts";
import { Mark } from "../parts/marks.tsx";
import { Card } from "../parts/states.tsx";
import { href } from "../state/route.ts";

/** Those that would fail the gate come first, and are open. */
const LISTS: [name: TaskList, title: string, mark: Status, open: boolean][] = [
  ["lost", "lost", "fail", true],
  ["errors", "with an error", "error", true],
  ["undecided", "now undecided", "inconclusive", true],
  ["not_run", "not run", "missing", true],
  ["gained", "gained", "pass", false],
  ["new", "new", "missing", false],
  ["known", "unsolved in the baseline too", "missing", false],
];

export function RegressionsCard({ regressions: { agent, held, lists } }: { regressions: Regressions }): JSX.Element {
  const clean = LISTS.every(([name, , , open]) => !open || lists[name].total === 0);
  return (
    <Card title={`${agent} against the baseline`} note={`${counted(held, "task")} still solved`}>
      {clean && (
        <p>
          <Mark status="pass" /> Nothing regressed.
        </p>
      )}
      {LISTS.map(([name, title, mark, open]) => {
        const { total, rows } = lists[name];
        if (total === 0) return null;
        return (
          <details key={name} class="regressions" open={open}>
            <summary>
              <Mark status={mark} label={title} /> <strong>{counted(total, "task")}</strong> {title}
            </summary>
            <ul>
              {rows.map(({ task_id: task, reason, attempt }) => (
                <li key={task}>
                  {attempt ? (
                    <a href={href("attempt", { of: agent, task, attempt: `${attempt}` })}>{task}</a>
                  ) : (
                    <span>{task}</span>
                  )}
                  <span class="muted small">{reason}</span>
                </li>
              ))}
              {total > rows.length && (
                <li class="muted">
                  And {count(total - rows.length)} more, which "reprise report --format json" lists.
                </li>
              )}
            </ul>
          </details>
        );
      })}
    </Card>
  );
}
