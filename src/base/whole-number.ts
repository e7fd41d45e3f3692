import { RepriseError } from "./reprise-error.ts";

/** A flag's value, if it is a whole number in the range or was not given. */
export function wholeNumber<Value extends number | undefined>(
  flag: string,
  value: Value,
  least: number,
  most?: number,
): Value {
  if (value === undefined || (Number.isSafeInteger(value) && value >= least && value <= (most ?? value))) return value;
  const range = most === undefined ? `from ${least}` : `from ${least} to ${most}`;
  throw new RepriseError("usage", `${flag} needs a whole number ${range}, not ${value}.`);
}
