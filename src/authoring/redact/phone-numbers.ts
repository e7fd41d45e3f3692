/** Digits with what may stand between those of a phone number. A task's regular expression escapes those marks. */
const DIGITS = /(?<![\w.+-]|\d\/)(?:\\?\+)?(?:\\?\()?\d(?:(?:\\?[ ().-]){0,3}\d){6,14}(?![\w@]|[.:/-]\d)/g;

/** A date, an id or a coordinate has none of these. */
const LAYOUTS = [
  /^\+[1-9](?!\d*\.\d+$).{7,}$/,
  /^(?:1[ .-]?)?(?:\(\d{3}\) ?\d{3}[ .-]?|\d{3}([.-])\d{3}\1|[2-9]\d\d [2-9]\d\d )\d{4}$/,
  /^\(?0[1-9]\d{1,3}\)? \d{3,4} ?\d{3,4}$/,
  /^0[1-9](?: \d\d){4}$/,
];

export function hasPhoneLayout(written: string): boolean {
  const plain = written.replaceAll("\\", "");
  return LAYOUTS.some((layout) => layout.test(plain));
}

/** Offers `replace` each stretch that could be a phone number, with and without the numbers beside it. */
export function replaceNumbers(text: string, replace: (written: string) => string | undefined): string {
  let result = "";
  let copied = 0;
  DIGITS.lastIndex = 0;
  for (let found = DIGITS.exec(text); found; found = DIGITS.exec(text)) {
    let written = found[0];
    let changed = replace(written);
    while (changed === undefined && written.includes(" ")) {
      written = written.slice(0, written.lastIndexOf(" "));
      changed = replace(written);
    }
    DIGITS.lastIndex = found.index + written.length;
    if (changed === undefined) continue;
    result += text.slice(copied, found.index) + changed;
    copied = DIGITS.lastIndex;
  }
  return result + text.slice(copied);
}
