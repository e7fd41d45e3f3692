/** Four writes have 24 orders. Five would have 120. */
const MAX_PERMUTED = 4;
const MAX_ORDERS = 24;

/**
 * Other orders of some writes, nearest to the recorded one first. Every choice of some of them is the start of an order,
 * so that covers leaving writes out. Of many writes, one at a time is left out or swapped with the next.
 */
export function otherOrders<Write>(writes: readonly Write[]): Write[][] {
  if (writes.length <= MAX_PERMUTED) return permutations(writes).slice(1);
  const orders: Write[][] = [];
  for (let index = writes.length - 2; index >= 0 && orders.length < MAX_ORDERS; index--) {
    const pair = writes.slice(index, index + 2).reverse();
    orders.push(writes.toSpliced(index, 1), writes.toSpliced(index, 2, ...pair));
  }
  return orders;
}

function permutations<Item>(items: readonly Item[]): Item[][] {
  if (items.length <= 1) return [[...items]];
  return items.flatMap((item, index) => permutations(items.toSpliced(index, 1)).map((rest) => [item, ...rest]));
}
