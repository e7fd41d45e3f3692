import { asArray, type JsonObject } from "../base/json/json.ts";
import type { Exchange } from "../cassette/records.ts";
import { PER_REQUEST, plainName } from "../mcp/tools/vocabulary.ts";

export interface CurePaths {
  cassette?: string;
  log?: string;
  config?: string;
}

/** A word as a POSIX shell needs it. */
export function quoted(word: string): string {
  return /^[\w./@:-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** The commands or rules that would give an unfaithful exchange a faithful answer next time, likeliest first. Replay tried them when it served the call. */
export function curesFor(
  { server, tool, note }: Pick<Exchange, "server" | "tool" | "note">,
  { cassette = "CASSETTE", log = "LOG", config = "reprise.yaml" }: CurePaths = {},
): string[] {
  const reasons = note.reasons ?? [];
  if (reasons.includes("era")) return ["Record again with a client of this protocol era."];
  if (reasons.includes("capability")) return ["Record again with a client that declares the same capabilities."];
  if (reasons.includes("reply")) return ["Record again with this reply to the server's request."];
  if (reasons.includes("secret")) return ["Put the secret in a variable, listed under redact.env, and record again."];
  if (reasons.includes("session")) return ["Record again with a client that reconnects as this one does."];
  if (reasons.includes("schema")) return ["The tool's schema has changed since. Capture the task again."];
  const { rule, assume, widen } = note.cure ?? { widen: true };
  const command = `reprise widen ${quoted(cassette)} --config ${quoted(config)} --misses ${quoted(log)}`;
  const underTools = (fields: JsonObject): string => {
    const body = Object.entries(fields).map(
      ([name, value]) =>
        `${name}: ${Array.isArray(value) ? `[${value.map((item) => JSON.stringify(item)).join(", ")}]` : value}`,
    );
    return `under tools: in ${config}, ${JSON.stringify(`${server}.${tool}`)}: { ${body.join(", ")} }`;
  };
  const ruled = rule && `If ${conditionOf(rule)}: ${underTools(rule)}`;
  // Whether an ordinary argument can change the answer is the least likely of the conditions.
  const isLikely = rule && !asArray(rule.ignore).some((path) => !PER_REQUEST.test(plainName(String(path))));
  const take = note.nearest?.take;
  const cures = [
    isLikely && ruled,
    widen === true && command,
    widen === "if-declared" && `If the tool changes nothing: ${underTools({ effect: "read" })}, and then: ${command}`,
    assume && `To acknowledge writes that were not recorded: in ${config}, unrecorded_writes: assume`,
    !isLikely && ruled,
    reasons.includes("world") &&
      `If the servers started alike, record with one --world${take ? `, or replay --from ${quoted(take)}` : ""}.`,
  ].filter((cure) => typeof cure === "string");
  return cures.length > 0
    ? cures
    : [`Record a take that makes this call, or run ${server} in a sandbox as a local server.`];
}

function conditionOf({ paths, free, ignore, effect }: JsonObject): string {
  const conditions = [
    paths && "both name one file",
    free && `the wording of ${asArray(free).join(" and ")} is free`,
    ignore && `${asArray(ignore).join(" and ")} cannot change the answer`,
    effect && "the tool changes nothing",
  ];
  return conditions.filter(Boolean).join(", and ");
}
