/** How a figure that no result holds could have been worked out from those that results do hold. */

const MAX_NUMBERS = 400;
/** Among many numbers, some sum fits any figure by chance. */
const MAX_FOR_SUMS = 24;
const MAX_SUMS = 50_000;

/** The numbers that give `figure` as a sum, difference, product, ratio or mean, to the precision that it is written in. */
export function inputsOf(figure: string, known: readonly string[]): string[] | undefined {
  const wanted = Number(figure);
  const slack = figure.includes(".") ? 0.5001 * 10 ** -(figure.length - figure.indexOf(".") - 1) : 1e-9;
  const fits = (value: number): boolean => Math.abs(value - wanted) <= slack;
  const numbers = known.filter((text) => Number(text) !== 0).slice(0, MAX_NUMBERS);
  for (const [index, first] of numbers.entries()) {
    for (const second of numbers.slice(index + 1)) {
      const [a, b] = [Number(first), Number(second)];
      if ([a + b, a - b, b - a, a * b, a / b, b / a].some(fits)) return [first, second];
    }
  }
  if (numbers.length > MAX_FOR_SUMS) return undefined;
  const sums: { total: number; parts: string[] }[] = [{ total: 0, parts: [] }];
  for (const number of numbers) {
    for (const { total, parts } of sums.length < MAX_SUMS ? [...sums] : []) {
      const sum = { total: total + Number(number), parts: [...parts, number] };
      if (parts.length > 0 && (fits(sum.total) || fits(sum.total / sum.parts.length))) return sum.parts;
      sums.push(sum);
    }
  }
  return undefined;
}
