/** A quick test for raw JSON that may hold one of some texts or shapes. It is on the relay path. */

/** Every shape of token, and nearly every secret, has a run of this many letters, digits, `_`, `.` and `-`. */
const RUN = 15;
const HAS_RUN = new RegExp(`[\\w.-]{${RUN}}`);
const IN_RUN = Uint8Array.from({ length: 256 }, (_, code) => Number(/[\w.-]/.test(String.fromCharCode(code))));
/** `\/` and `\u00` are escapes that could hide part of a text. The others have no long run of their own. */
const MARKS = ["\\/", "\\u00", "${", "-----BEGIN"];

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The longest stretch that every way of writing this text in JSON leaves alone. */
function plainPart(text: string): string {
  return text.split(/[^ !#-[\]-~]/).reduce((longest, part) => (part.length > longest.length ? part : longest));
}

export class Suspects {
  readonly #marks: string[];
  readonly #inRun: RegExp;

  /** `shapes` are regular expressions. */
  constructor(texts: Iterable<string>, shapes: readonly string[]) {
    const parts = [...new Set([...texts].map(plainPart))];
    this.#marks = [...MARKS, ...parts.filter((part) => !HAS_RUN.test(part))];
    const runs = parts.flatMap((part) => HAS_RUN.exec(part) ?? []);
    this.#inRun = new RegExp([...shapes, ...runs.map(escapeRegExp)].join("|"));
  }

  /** `raw` is bytes read as Latin-1. Prose is skipped in strides, since a regex of many branches is slow on it. */
  test(raw: string): boolean {
    for (const mark of this.#marks) if (raw.includes(mark)) return true;
    for (let end = RUN - 1; end < raw.length; ) {
      let start = end;
      while (start > end - RUN && IN_RUN[raw.charCodeAt(start)]) start--;
      if (start > end - RUN) {
        end = start + RUN;
        continue;
      }
      while (end < raw.length && IN_RUN[raw.charCodeAt(end)]) end++;
      if (this.#inRun.test(raw.slice(start + 1, end + 1))) return true;
      end += RUN;
    }
    return false;
  }
}
