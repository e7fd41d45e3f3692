import { asObject, canonicalJson, type Json, without } from "../base/json/json.ts";
import { TIME as OTHER_TIME } from "../mcp/tools/result-fields.ts";
import { resultFor } from "../mcp/wire/translate.ts";
import { SANDBOX_ID, SANDBOX_IDS } from "../mcp/wire/workdir.ts";

/** When each of two answers was given, in milliseconds since 1970. */
export interface Clocks {
  recordedFrom: number;
  recordedTo: number;
  /** The second answer comes from a fresh copy of the files. */
  copied: boolean;
  /** The times that the recorded take's writes made, whatever the server's clock said. */
  made?: ReadonlySet<string>;
}

const ISO_TIME = String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?`;
const SPELLED_TIME = String.raw`\w{3} \w{3} \d\d \d{4} \d\d:\d\d:\d\d GMT[+-]\d{4}(?: \([^)]*\))?`;
const LOCAL_TIME = String.raw`\d\d?/\d\d?/\d{4},? \d\d?:\d\d:\d\d(?:\s[AP]M)?`;
const EPOCH_TIME = String.raw`(?<![\w.])[12]\d{9}(?:\d{3})?(?:\.\d+)?(?![\w.])`;
const TIME = new RegExp(`(${ISO_TIME}|${SPELLED_TIME}|${LOCAL_TIME}|${OTHER_TIME}|${EPOCH_TIME})`);
const FILE_TIME_LABEL = /(?:"|\\n)(?:created|modified|accessed|(?:[amc]|birth)time(?:Ms)?)[\\"]*: ?[\\"]*$/;
/** A set-up runs before its take starts, and two machines' clocks differ. */
const SLACK_MS = 10 * 60_000;

/** What an answer says, without what its era or envelope adds. */
export function substanceOf(body: Json | undefined): Json {
  return without(asObject(resultFor("legacy", "", body)), "_meta");
}

/** Whether two answers differ only in their sandboxes' ids, in file times, and in times that each tells from its own clock. */
export function sameAnswer(recorded: Json | undefined, live: Json | undefined, clocks: Clocks): boolean {
  const textOf = (body: Json | undefined): string =>
    canonicalJson(substanceOf(body)).replace(SANDBOX_IDS, () => SANDBOX_ID);
  const [before, after] = [textOf(recorded), textOf(live)];
  if (before === after) return true;
  const [then, now] = [before.split(TIME), after.split(TIME)];
  const explained = (part: string, index: number): boolean => {
    if (part === now[index]) return true;
    if (index % 2 === 0) return false;
    if (clocks.made?.has(part)) return true;
    if (clocks.copied && FILE_TIME_LABEL.test((then[index - 1] ?? "").slice(-32))) return true;
    return isWithin(part, clocks.recordedFrom, clocks.recordedTo) && isWithin(now[index] ?? "", Date.now(), Date.now());
  };
  return then.length === now.length && then.every(explained);
}

function isWithin(written: string, from: number, to: number): boolean {
  const number = Number(written);
  const time = Number.isNaN(number) ? Date.parse(written) : number < 1e10 ? number * 1000 : number;
  return time >= from - SLACK_MS && time <= to + SLACK_MS;
}
