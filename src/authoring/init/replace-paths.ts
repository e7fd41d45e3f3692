/** Finds the paths in a server's argument or variable. Any separator may also be part of a name, so the disk decides where one ends. */

const SCHEME = String.raw`\b(?:file|sqlite3?|duckdb)(?:\+\w+)?:`;
/** After a short flag, a separator, or a scheme. Programs disagree on how many slashes follow that, so each count is tried. */
const START = new RegExp(String.raw`(?<=^|^-[A-Za-z]|[\s=:,;"'[]|${SCHEME}///?)(?!//)(?=\S)`, "g");
const END = /(?=[\\/\s:,;"'?\]]|$)/g;
/** What may stand before a name with no slash, which anywhere else is more likely a word than a path. */
const BEFORE_BARE_NAME = new RegExp(String.raw`^(?:[\w.-]+=)?(?:(?:jdbc:)?${SCHEME}/{0,3})?$`);
const IN_URL = new RegExp(`${SCHEME}/*$`);

export interface Paths {
  exists(path: string): boolean;
  /** What to write in place of a path. Undefined leaves it. */
  replacement(path: string): string | undefined;
}

/** Of a path that does not exist yet, the part that does is replaced. */
export function replacePaths(text: string, { exists, replacement }: Paths): string {
  const ends = Array.from(text.matchAll(END), ({ index }) => index).reverse();
  let [result, done] = ["", 0];
  for (const { index: start } of text.matchAll(START)) {
    if (start < done) continue;
    const before = text.slice(0, start);
    const pathTo = (end: number): string => (IN_URL.test(before) ? decoded : String)(text.slice(start, end));
    const isPathLike = (end: number): boolean =>
      /[\\/]|^\$\{/.test(text.slice(start, end + 1)) || (BEFORE_BARE_NAME.test(before) && (text[end] ?? "?") === "?");
    const end = ends.find((at) => at > start && isPathLike(at) && exists(pathTo(at)));
    const replaced = end === undefined ? undefined : replacement(pathTo(end));
    if (end === undefined || replaced === undefined) continue;
    result += text.slice(done, start) + replaced;
    done = end;
  }
  return result + text.slice(done);
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
