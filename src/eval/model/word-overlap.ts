/** The F1 of two texts' words, counted with repeats (ROUGE-1): 1 for the same words, 0 for none in common. */
export function wordOverlap(a: string, b: string): number {
  const [first, second] = [tokensOf(a), tokensOf(b)];
  if (first.length + second.length === 0) return Number(a.trim() === b.trim());
  const unmatched = new Map<string, number>();
  for (const token of first) unmatched.set(token, (unmatched.get(token) ?? 0) + 1);
  let shared = 0;
  for (const token of second) {
    const left = unmatched.get(token) ?? 0;
    if (left > 0) shared++;
    unmatched.set(token, left - 1);
  }
  return (2 * shared) / (first.length + second.length);
}

/** Scripts that are written without spaces count by the character. */
function tokensOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu) ?? [];
}
