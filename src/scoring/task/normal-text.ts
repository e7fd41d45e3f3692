const ESCAPED: Record<string, string> = { n: " ", r: " ", t: " ", b: " ", f: " " };
const TYPOGRAPHY: Record<string, string> = {
  "‘": "'",
  "’": "'",
  "“": '"',
  "”": '"',
  "‐": "-",
  "–": "-",
  "—": "-",
  "−": "-",
  ς: "σ",
};

/** Text without JSON's and Markdown's escapes, however often it was encoded. */
export function unescaped(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(/\\+(?:u([\da-fA-F]{4})|([nrtbf])|(["/*_`[\]().#$|-]))?/g, (_all, hex, letter, mark) => {
    return hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPED[letter] ?? mark ?? "\\");
  });
}

/**
 * The form in which fair scoring compares wording: no escapes or Markdown emphasis, one Unicode form, one case, and
 * single spaces. An underscore inside a word stays, since it is part of a name there.
 */
export function normalText(text: string): string {
  let normal = unescaped(text);
  if (/[^\0-\x7f]/.test(normal)) {
    normal = normal
      .replace(/(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))/g, ",")
      .normalize("NFKC")
      .toUpperCase()
      .toLowerCase()
      .normalize("NFC")
      .replace(/[\u00ad\u200b\u2060\ufeff]|\ufe0f/g, "")
      .replace(/[‘’“”‐–—−ς]/g, (mark) => TYPOGRAPHY[mark] ?? mark);
  } else normal = normal.toLowerCase();
  if (/[*`~_]/.test(normal)) normal = withoutEmphasis(normal);
  return normal.replace(/\s{2,}|[^\S ]/g, " ");
}

export function withoutEmphasis(text: string): string {
  return text.replace(/\*+|`+|~~|_+/g, (marks, at: number) => {
    const around = (text[at - 1] ?? " ") + (text[at + marks.length] ?? " ");
    // Without the star, `2*3` would read as 23.
    return (marks[0] === "_" ? /^[\p{L}\p{N}]{2}$/u : /^\d\d$/).test(around) ? marks : "";
  });
}
