/** How English prose spells a date, a time or a small number that data holds in digits. */

export const NUMBER_WORDS: readonly string[] =
  "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const MONTHS = "january february march april may june july august september october november december".split(" ");

/** A pattern for normalised text, if the value has such a form. */
export function spokenForm(value: string): RegExp | undefined {
  return dateForm(value) ?? timeForm(value) ?? numberForm(value);
}

/** `2025-04-02` as "April 2, 2025" or "2nd Apr 2025". Other numeric forms are ambiguous, and do not count. */
function dateForm(value: string): RegExp | undefined {
  const [, year, number, digits] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(value) ?? [];
  const name = MONTHS[Number(number) - 1];
  if (!name) return undefined;
  const month = `(?:${name}|${name.slice(0, 3)}t?\\.?)`;
  const day = `0?${Number(digits)}(?:st|nd|rd|th)?`;
  return new RegExp(`\\b(?:${month} ${day}|${day} (?:of )?${month}),? ${year}\\b`);
}

/** `16:00` as "4 pm" or "4:00 p.m.". */
function timeForm(value: string): RegExp | undefined {
  const [, digits, minutes] = /^([01]\d|2[0-3]):([0-5]\d)$/.exec(value) ?? [];
  if (digits === undefined) return undefined;
  const hour = Number(digits);
  const past = minutes === "00" ? "(?:[:.]00)?" : `[:.]${minutes}`;
  return new RegExp(`(?<![\\w:.])0?${hour % 12 || 12}${past} ?${hour < 12 ? "a" : "p"}\\.?m\\b`);
}

/** `3` as "three", but not in "twenty-three" or "three hundred". "One" is too often no number. */
function numberForm(value: string): RegExp | undefined {
  const word = /^(?:[2-9]|1[0-2])$/.test(value) ? NUMBER_WORDS[Number(value)] : undefined;
  const tens = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty[ -]|(?:hundred|thousand) (?:and )?";
  return word ? new RegExp(`(?<!${tens})\\b${word}\\b(?![ -](?:hundred|thousand|[mb]illion|dozen))`) : undefined;
}
