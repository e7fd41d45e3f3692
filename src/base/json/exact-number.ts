/** A JSON number that a double cannot hold, kept as it was written. */
export class ExactNumber {
  /** How often `JSON.stringify` has met one, which tells a caller whether its output can stand. */
  static stringified = 0;
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  toString(): string {
    return this.text;
  }

  /** `JSON.stringify` cannot write these digits as a number; as a string they at least survive. */
  toJSON(): string {
    ExactNumber.stringified++;
    return this.text;
  }
}

const DECIMAL = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;

/** One spelling per value: `1200`, `1200.0` and `1.2e3` all give `12e2`. */
export function canonicalNumber(text: string): string {
  const [, sign, whole = "", fraction = "", exponent = "0"] = DECIMAL.exec(text) ?? [];
  const digits = (whole + fraction).replace(/^0+/, "");
  let length = digits.length;
  while (digits[length - 1] === "0") length--;
  if (length === 0) return "0";
  const power = BigInt(exponent) + BigInt(digits.length - length - fraction.length);
  return `${sign === "-" ? "-" : ""}${digits.slice(0, length)}e${power}`;
}

/** A plain number where that loses nothing. */
export function parseNumber(text: string): number | ExactNumber {
  const value = Number(text);
  const exact = Number.isFinite(value) && canonicalNumber(String(value)) === canonicalNumber(text);
  return exact ? value : new ExactNumber(text);
}
