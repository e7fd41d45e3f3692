/** Values as a reason quotes them. */

import { type Json, stringifyJson } from "../../base/json/json.ts";

export function shortened(text: string, length = 120): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

export function quoted(value: Json | undefined, length?: number): string {
  return shortened(stringifyJson(value), length);
}

/** An expectation and what was found, both cut so that their first difference shows. */
export function aroundDifference(expected: string, actual: string): [expected: string, actual: string] {
  const wanted = expected.replace(/^be /, "");
  let same = 0;
  while (wanted !== expected && same < actual.length && wanted[same] === actual[same]) same++;
  if (same < 80) return [shortened(expected, 200), shortened(actual)];
  const tail = (text: string): string => shortened(`…${text.slice(same - 30).replace(/^[\udc00-\udfff]/, "")}`);
  return [`be ${tail(wanted)}`, tail(actual)];
}

/** "a, b, c and 4 more". */
export function listed(names: readonly string[], most = 3): string {
  const shown = names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} more`] : [...names];
  const last = shown.pop() ?? "";
  return shown.length > 0 ? `${shown.join(", ")} and ${last}` : last;
}
