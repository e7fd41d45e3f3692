import { percent } from "../report/figures.ts";
import { type JudgedFigures, judgedFigures } from "../report/judged-figures.ts";
import type { Judgment } from "../run/judgment.ts";

/** One model's judgments in sum, as rows of a name and a value. */
export function judgedRows(judgments: readonly Judgment[]): [string, string][] {
  const [figures] = judgedFigures(judgments);
  if (!figures) return [];
  const rates: [string, number | null][] = [
    ["Mean coverage", figures.mean_coverage],
    ["Coverage of 0.75 or more", figures.pass_rate],
    ["Acc (steps)", figures.acc],
    ["SR-0.8", figures.sr_0_8],
    ["Exec-Acc (outcomes)", figures.exec_acc],
  ];
  const count = (verdict: string): number => judgments.filter((judgment) => judgment.verdict === verdict).length;
  const { asked, met } = figures.second_opinions;
  const rows: [string, string | undefined | false][] = [
    ["Attempts judged", String(figures.attempts)],
    ...rates.map(([name, rate]): [string, string | false] => [name, rate !== null && percent(rate)]),
    ["Judged verdicts", count("pass") + count("fail") > 0 && `${count("pass")} pass, ${count("fail")} fail`],
    ["Second opinions", asked > 0 && `${met} of ${asked} unmet checkpoints held to be met`],
    ["Root causes", causesOf(figures)],
  ];
  return rows.flatMap(([name, value]) => (value ? [[name, value]] : []));
}

function causesOf({ failure_modes }: JudgedFigures): string {
  return Object.entries(failure_modes)
    .sort(([, a], [, b]) => b - a)
    .map(([mode, count]) => `${mode} ${count}`)
    .join(", ");
}
