import type { Exchange } from "../../cassette/records.ts";
import { matchesIn } from "../task/regex/regex.ts";
import { searchByRegex, searchFor, Wording } from "../task/wording.ts";
import { succeeded, type Trace } from "./trace.ts";

/** If the agent supplied this many matches itself, no match in a result is trusted to come from the server. */
const MAX_SUPPLIED = 100;

/** Separates the matches of a regex that the agent supplied from those that a server gave it. */
export class SuppliedMatches {
  readonly #trace: Trace;
  readonly #regex: string;
  #written: { seq: number; value: string }[] | undefined;

  constructor(trace: Trace, regex: string) {
    this.#trace = trace;
    this.#regex = regex;
  }

  /** Whether a result has a match that the agent had put neither in that call nor in an earlier write. */
  othersIn(call: Exchange): boolean {
    const written = this.#writes().flatMap(({ seq, value }) => (seq < call.seq ? value : []));
    const own = [...written, ...this.#valuesIn(this.#trace.asked(call))];
    if (own.length === 0 || own.length >= MAX_SUPPLIED) return false;
    const [searches, all] = [own.map(searchFor), new Wording(own.join("\n"))];
    return this.#valuesIn(this.#trace.said(call)).some((value) => {
      const wording = new Wording(value);
      return !searchFor(value)(all) && !searches.some((search) => search(wording));
    });
  }

  #writes(): { seq: number; value: string }[] {
    if (this.#written) return this.#written;
    const trace = this.#trace;
    this.#written = [];
    for (const call of trace.calls) {
      if (!succeeded(call) || trace.effectOf(call.server, call.tool, call.arguments) === "read") continue;
      const values = this.#valuesIn(trace.asked(call)).map((value) => ({ seq: call.seq, value }));
      if (this.#written.push(...values) >= MAX_SUPPLIED) break;
    }
    return this.#written;
  }

  #valuesIn(wording: Wording): string[] {
    return searchByRegex(this.#regex)(wording) ? matchesIn(`(?i)${this.#regex}`, wording.normal, MAX_SUPPLIED) : [];
  }
}
