import { RepriseError } from "../reprise-error.ts";

export function requireCount(flag: string, value: number): number {
  if (Number.isInteger(value) && value > 0) return value;
  throw new RepriseError("usage", `${flag} must be a whole number above 0.`);
}
