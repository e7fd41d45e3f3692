/** The candidate that `word` is most likely a misspelling of, if any is close. */
export function likely(word: string, candidates: Iterable<string>): string | undefined {
  const typed = fold(word);
  let best: string | undefined;
  let least = Math.max(2, Math.floor(typed.length / 3) + 1);
  for (const candidate of candidates) {
    const meant = fold(candidate);
    const shorter = Math.min(typed.length, meant.length);
    const abridged = shorter >= 4 && (meant.includes(typed) || typed.includes(meant));
    const cost = Math.min(distance(typed, meant), abridged ? 1.5 : Number.POSITIVE_INFINITY);
    if (cost < least) [best, least] = [candidate, cost];
  }
  return best;
}

/** ` Did you mean "x"?`, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const meant = likely(word, candidates);
  return meant === undefined ? "" : ` Did you mean ${JSON.stringify(meant)}?`;
}

function fold(word: string): string {
  return word
    .slice(0, 100)
    .toLowerCase()
    .replace(/[\s_-]/g, "");
}

/** Edits between two words, where swapping neighbours counts as one. */
function distance(a: string, b: string): number {
  let before: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? before[j - 2] : undefined;
      const replaced = (above[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1);
      row.push(Math.min(replaced, (above[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1, (swapped ?? replaced) + 1));
    }
    [before, above] = [above, row];
  }
  return above[b.length] ?? 0;
}
