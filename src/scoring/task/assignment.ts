/** Shares out items among demands that may want the same ones, so that as many demands as possible are met. */

export interface Claimant<Item> {
  candidates: readonly Item[];
  /** How many it needs, and how many it may have. */
  min: number;
  max: number;
}

/** The items of each claimant. All get their `min` before any gets more, and earlier claimants are served first. */
export function assign<Item>(claimants: readonly Claimant<Item>[]): Item[][] {
  const owners = new Map<Item, number>();
  const cursors = claimants.map(() => 0);
  const counts = claimants.map(() => 0);
  // An item that has an owner never loses one, so each claimant passes over its candidates only once.
  const takeFree = (index: number): boolean => {
    const { candidates } = claimants[index] as Claimant<Item>;
    let cursor = cursors[index] ?? 0;
    while (cursor < candidates.length && owners.has(candidates[cursor] as Item)) cursor++;
    cursors[index] = cursor;
    if (cursor < candidates.length) owners.set(candidates[cursor] as Item, index);
    return cursor < candidates.length;
  };
  const take = (index: number, tried: Set<number>): boolean => {
    if (takeFree(index)) return true;
    tried.add(index);
    for (const item of claimants[index]?.candidates ?? []) {
      const owner = owners.get(item) ?? index;
      if (tried.has(owner) || !take(owner, tried)) continue;
      owners.set(item, index);
      return true;
    }
    return false;
  };
  // After a search that failed, none of the claimants that it tried can make room later.
  const stuck = new Set<number>();
  for (const bound of ["min", "max"] as const) {
    for (const [index, claimant] of claimants.entries()) {
      for (let count = counts[index] ?? 0; count < claimant[bound] && !stuck.has(index); counts[index] = ++count) {
        const tried = new Set<number>();
        if (take(index, tried)) continue;
        for (const other of tried) stuck.add(other);
        break;
      }
    }
  }
  const shares = claimants.map((): Item[] => []);
  for (const [item, owner] of owners) shares[owner]?.push(item);
  return shares;
}
