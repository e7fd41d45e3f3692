/** Null is unknown: a regex ran out of steps, or the log lacks what is needed. */
export type Truth = boolean | null;

export function some<Item>(items: Iterable<Item>, test: (item: Item) => Truth): Truth {
  let found: Truth = false;
  for (const item of items) {
    const truth = test(item);
    if (truth) return true;
    if (truth === null) found = null;
  }
  return found;
}

export function every<Item>(items: Iterable<Item>, test: (item: Item) => Truth): Truth {
  return not(some(items, (item) => not(test(item))));
}

export function not(truth: Truth): Truth {
  return truth === null ? null : !truth;
}
