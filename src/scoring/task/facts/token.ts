export interface Token {
  kind: "word" | "id" | "number" | "date" | "time" | "instant";
  text: string;
  start: number;
  end: number;
  /** What it may mean, each in one spelling: `175e1`, `2026-10-12`, `--10-12`, `16:00`, `inv2042`. */
  values: string[];
  /** Values that it shows without being them, such as the number in an id or the year of a date. */
  parts?: string[];
  /** For a number: `money`, `%`, or the word that follows it. */
  unit?: string;
}
