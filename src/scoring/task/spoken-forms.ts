/** How English prose spells a date, a time or a small number that data holds in digits. */

const NUMBER_WORDS: readonly string[] = "zero one two three four five six seven eight nine ten eleven twelve".split(
  " ",
);
const MONTH_NAMES: readonly string[] =
  "January February March April May June July August September October November December".split(" ");
const MONTHS = MONTH_NAMES.map((name) => name.toLowerCase());

/** A pattern for normalised text, if the value has such a form. */
export function spokenForm(value: string): RegExp | undefined {
  return dateForm(value) ?? timeForm(value) ?? numberForm(value);
}

/**
 * `2025-04-02` as "April 2, 2025" or "2nd Apr 2025", and `2 April` as any of these with or without a year. Other numeric
 * forms are ambiguous, and do not count.
 */
function dateForm(value: string): RegExp | undefined {
  const [, year] = /^(\d{4})-\d\d-\d\d$/.exec(value) ?? [];
  const [, digits = "", word = ""] = /^(\d\d?) ([A-Za-z]+)$/.exec(dayAndMonth(value) ?? value) ?? [];
  const number = MONTHS.indexOf(word.toLowerCase()) + 1;
  if (number === 0) return undefined;
  const month = `(?:${word.toLowerCase()}|${word.toLowerCase().slice(0, 3)}t?\\.?)`;
  const day = `0?${Number(digits)}(?:st|nd|rd|th)?`;
  const words = `\\b(?:${month} ${day}|${day} (?:of )?${month})`;
  if (year) return new RegExp(`${words},? ${year}\\b`);
  return new RegExp(`${words}(?!\\w)|\\b\\d{4}-${String(number).padStart(2, "0")}-${digits.padStart(2, "0")}(?!\\d)`);
}

/** `2 April` for `2025-04-02`. */
function dayAndMonth(date: string): string | undefined {
  const [, month, day] = /^\d{4}-(\d\d)-(\d\d)$/.exec(date) ?? [];
  const name = MONTH_NAMES[Number(month) - 1];
  return name && `${Number(day)} ${name}`;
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
