/** The values of dates and times, in one spelling each. */

const LOCALES = "de fr es it pt nl sv da nb fi pl cs ro tr ru uk el id".split(" ");
const ENGLISH = "january february march april may june july august september october november december".split(" ");

let months: Map<string, number> | undefined;

/** The number of the month that a word in lower case names, in English or one of `LOCALES`. */
export function monthOf(word: string): number | undefined {
  if (!months) {
    months = new Map([["sept", 9]]);
    for (const locale of LOCALES) {
      const format = new Intl.DateTimeFormat(locale, { day: "numeric", month: "long", timeZone: "UTC" });
      for (let month = 1; month <= 12; month++) {
        const name = format.formatToParts(Date.UTC(2001, month - 1, 15)).find(({ type }) => type === "month");
        if (name) months.set(name.value.toLowerCase(), month);
      }
    }
    for (const [index, name] of ENGLISH.entries()) months.set(name, index + 1).set(name.slice(0, 3), index + 1);
  }
  return months.get(word);
}

/** The month that a word is the start of, such as "okt", if there is only one. */
export function shortMonthOf(word: string): number | undefined {
  const whole = monthOf(word);
  if (whole !== undefined) return whole;
  const found = new Set([...(months ?? [])].flatMap(([name, month]) => (name.startsWith(word) ? [month] : [])));
  return found.size === 1 ? [...found][0] : undefined;
}

/** `2026-10-12`, or `--10-12` without a year. Nothing if there is no such day. */
export function dayValue(year: string | undefined, month: number, day: number): string[] {
  if (month < 1 || month > 12 || day < 1 || day > 31) return [];
  return [`${year ?? "-"}-${twoDigits(month)}-${twoDigits(day)}`];
}

/** `16:00`, with the seconds only if there are some. `half` is "a" or "p". */
export function clockValue(hour: number, minutes = "00", seconds = "00", half?: string): string {
  const hours = half === undefined ? hour : (hour % 12) + (half.toLowerCase() === "p" ? 12 : 0);
  return `${twoDigits(hours)}:${minutes}${seconds === "00" ? "" : `:${seconds}`}`;
}

const STAMP = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:(Z|UTC|GMT)|([+-]\d\d):?(\d\d)?)?$/i;

/** The moment that an ISO 8601 time stands for. One with no zone equals only another with none. */
export function instantOf(text: string): string | undefined {
  const [, day, clock, utc, hours, minutes = "00"] = (text.length < 48 && STAMP.exec(text)) || [];
  if (day === undefined) return undefined;
  const time = Date.parse(`${day}T${clock}${hours ? `${hours}:${minutes}` : "Z"}`);
  return Number.isNaN(time) ? undefined : `${utc || hours ? "@" : "~"}${time}`;
}

function twoDigits(value: number): string {
  return String(value).padStart(2, "0");
}
