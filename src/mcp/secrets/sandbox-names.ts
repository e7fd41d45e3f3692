import { SANDBOX_ID, SANDBOX_PLACEHOLDER, spellingsOf, WORKDIR } from "../wire/workdir.ts";
import { escapeRegExp } from "./suspects.ts";

/** Finds a sandbox's folder, however it is spelled, and its id, and puts their placeholders there. */
export class SandboxNames {
  /** The placeholder for each spelling. */
  readonly placeholders = new Map<string, string>();
  readonly #pattern: RegExp;

  /** `workdirs` are the paths of one folder. */
  constructor(workdirs: readonly string[]) {
    for (const [placeholder, spelling] of workdirs.flatMap((workdir) => Object.entries(spellingsOf(workdir)))) {
      if (!this.placeholders.has(spelling)) this.placeholders.set(spelling, placeholder);
    }
    const longestFirst = [...this.placeholders].sort(([a], [b]) => b.length - a.length);
    const patterns = longestFirst.map(([spelling, placeholder]) => {
      // An id is random, so it is found inside other words too, as in the name of a database.
      if (placeholder === SANDBOX_ID) return spelling;
      const start = placeholder === "${workdir:encoded}" ? "|%[0-9A-F]{2}" : "";
      return String.raw`(?<=^|[^\w.}-]|\\[nrt]${start})${escapeRegExp(spelling)}(?![\w-]|\.\w)`;
    });
    this.#pattern = new RegExp(patterns.join("|"), "g");
  }

  hide(text: string): string {
    return text.replace(this.#pattern, (found, at: number) => {
      const placeholder = this.placeholders.get(found) ?? found;
      // A `file:` URL is stored alike whether or not its folder needed escapes, so that it replays in any other.
      return placeholder === "${workdir:uri}" && text.endsWith("file://", at) ? WORKDIR : placeholder;
    });
  }

  /** As a JSON string. Text that itself spells a placeholder gets an escape, so that replay does not expand it. */
  toJson(text: string): string {
    const literal = text.match(SANDBOX_PLACEHOLDER) ?? [];
    const parts = text.split(SANDBOX_PLACEHOLDER).map((part, index) => {
      return JSON.stringify(this.hide(part)).slice(1, -1) + (literal[index]?.replace("$", "\\u0024") ?? "");
    });
    return `"${parts.join("")}"`;
  }
}
