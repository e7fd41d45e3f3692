/** How figures read, the same in the terminal, in Markdown and on the page. */
import type { Comparison } from "./compare.ts";
import type { Interval } from "./statistics.ts";

export const UNKNOWN = "-";

/** Only all and nothing read as 100.0% and 0.0%. */
export function percent(rate: number | null | undefined): string {
  if (rate === null || rate === undefined) return UNKNOWN;
  return `${(rate > 0 && rate < 1 ? Math.min(99.9, Math.max(0.1, rate * 100)) : rate * 100).toFixed(1)}%`;
}

export function interval([low, high]: Interval): string {
  return `${(low * 100).toFixed(1)}-${percent(high)}`;
}

export function count(number: number): string {
  return number.toLocaleString("en-US");
}

export function counted(number: number, noun: string): string {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function dollars(amount: number | undefined): string {
  if (amount === undefined) return UNKNOWN;
  return `$${amount > 0 && amount < 0.1 ? Number(amount.toPrecision(2)) : amount.toFixed(2)}`;
}

export function conclusionOf({
  tasks,
  k,
  gained,
  lost,
  undecided,
  difference,
  difference_ci,
  p_value,
}: Comparison): string {
  if (tasks === 0) return "They share no task, so they cannot be compared.";
  const points = (rate: number): string => `${rate > 0 ? "+" : ""}${(rate * 100).toFixed(1)}`;
  const finding = p_value >= 0.05 ? "No clear difference" : difference > 0 ? "Better" : "Worse";
  const range = `95% interval ${points(difference_ci[0])} to ${points(difference_ci[1])}`;
  const p = p_value < 0.001 ? "p < 0.001" : `p = ${Number(p_value.toPrecision(2))}`;
  const open = undecided.length > 0 ? `, ${count(undecided.length)} undecided` : "";
  const flips = `Of ${counted(tasks, "shared task")}: ${count(gained.length)} gained, ${count(lost.length)} lost${open}`;
  return `${finding}: ${points(difference)} points of pass^${k} (${range}; McNemar's exact ${p}). ${flips}.`;
}

/** For headings such as pass^3: the number if all agents have the same, else the letter. */
export function sharedK(agents: readonly { k: number }[]): string {
  return new Set(agents.map(({ k }) => k)).size === 1 ? `${agents[0]?.k}` : "k";
}
