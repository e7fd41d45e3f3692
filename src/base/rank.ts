/** The parts of a preference, the weightiest first. Less is better. */
export type Rank = readonly number[];

export function compareRanks(a: Rank, b: Rank): number {
  const index = a.findIndex((value, at) => value !== b[at]);
  return (a[index] ?? 0) - (b[index] ?? 0);
}

export function isIdeal(rank: Rank): boolean {
  return rank.every((part) => part === 0);
}
