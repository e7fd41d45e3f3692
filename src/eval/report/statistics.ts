/** Closed forms only: a report must be the same on every machine and in any order of its attempts. */

export type Interval = [low: number, high: number];

const Z_95 = 1.959963984540054;

/** Rates are fractions with four places, as the published benchmarks give them. */
export function round(value: number, places = 4): number {
  return Math.round(value * 10 ** places) / 10 ** places || 0;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return values.length === 0 ? 0 : sum(values) / values.length;
}

/** A figure of the report: rounded, and null where there is nothing to take it from. */
export function meanOrNull(values: readonly number[]): number | null {
  return values.length === 0 ? null : round(mean(values));
}

/** Divides by the count, not by one less. */
export function variance(values: readonly number[]): number {
  const centre = mean(values);
  return mean(values.map((value) => (value - centre) ** 2));
}

/** Wilson's 95% score interval, which stays honest at 0, at 1 and for a handful of tasks. */
export function wilson(rate: number, trials: number): Interval {
  if (trials === 0) return [0, 1];
  const pull = Z_95 ** 2 / trials;
  const centre = rate + pull / 2;
  const half = Z_95 * Math.sqrt((rate * (1 - rate) + pull / 4) / trials);
  return [round(Math.max(0, (centre - half) / (1 + pull))), round(Math.min(1, (centre + half) / (1 + pull)))];
}

/**
 * The interval of the mean of each task's share of passes. Attempts at one task are not independent, so they count
 * as between one and `k` trials, by how much they vary within the task.
 */
export function clusteredWilson(shares: readonly number[], k: number): Interval {
  const rate = mean(shares);
  const ifAllOrNothing = rate * (1 - rate);
  const worth = ifAllOrNothing === 0 ? 1 : ifAllOrNothing / variance(shares);
  return wilson(rate, shares.length * Math.min(k, Math.max(1, worth)));
}

/** The two-sided exact sign test. On the tasks that only one of two agents solves, it is McNemar's test. */
export function signTest(wins: number, losses: number): number {
  const trials = wins + losses;
  // In logarithms, since 2 ** -trials is 0 beyond about a thousand.
  let term = -trials * Math.LN2;
  let tail = 0;
  for (let count = 0; count <= Math.min(wins, losses); count++) {
    tail += Math.exp(term);
    term += Math.log((trials - count) / (count + 1));
  }
  return Math.min(1, Number((2 * tail).toPrecision(4)));
}

/** The 95% interval of the difference of two paired rates, by Agresti and Min's half count in each of the four cells. */
export function pairedInterval(wins: number, losses: number, pairs: number): Interval {
  const total = pairs + 2;
  const centre = (wins - losses) / total;
  const half = (Z_95 * Math.sqrt(wins + losses + 1 - (wins - losses) ** 2 / total)) / total;
  return [round(Math.max(-1, centre - half)), round(Math.min(1, centre + half))];
}
