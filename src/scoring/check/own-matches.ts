import type { Exchange } from "../../cassette/records.ts";
import { matchesIn } from "../task/regex/regex.ts";
import { searchByRegex, searchFor, Wording } from "../task/wording.ts";
import { succeeded, type Trace } from "./trace.ts";

/** With more values of its own than this, nothing that fits is taken to be the server's. */
const MOST = 100;

/** Tells a regex's matches apart: an agent that asks about one date has not supplied every date in the answer. */
export class OwnMatches {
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
    if (own.length === 0 || own.length >= MOST) return false;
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
      if (this.#written.push(...values) >= MOST) break;
    }
    return this.#written;
  }

  #valuesIn(wording: Wording): string[] {
    return searchByRegex(this.#regex)(wording) ? matchesIn(`(?i)${this.#regex}`, wording.normal, MOST) : [];
  }
}
