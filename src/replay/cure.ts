import type { Exchange } from "../cassette/records.ts";
import { mayBePath } from "../mcp/tools/meaning.ts";
import { IDENTIFIER_NAME, plainName, SELECTORS } from "../mcp/tools/vocabulary.ts";

export interface CurePaths {
  cassette?: string;
  log?: string;
  config?: string;
}

const VOLATILE = /(?:request|trace|correlation|idempotency)(?:id|key)$|^(?:ts|timestamp|nonce|now)$/;

function quoted(word: string): string {
  return /^[\w./@:-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** The commands or rules that would give an unfaithful exchange a faithful answer next time, likeliest first. */
export function curesFor(
  { server, tool, note }: Pick<Exchange, "server" | "tool" | "note">,
  { cassette = "CASSETTE", log = "LOG", config = "reprise.yaml" }: CurePaths = {},
): string[] {
  const reasons = note.reasons ?? [];
  if (reasons.includes("era")) return ["Record again with a client of this protocol era."];
  if (reasons.includes("capability")) return ["Record again with a client that declares the same capabilities."];
  if (reasons.includes("reply")) return ["Record again with this reply to the server's request."];
  if (reasons.includes("secret")) return ["Put the secret in a variable, listed under redact.env, and record again."];
  const widen = `reprise widen ${quoted(cassette)} --config ${quoted(config)} --misses ${quoted(log)}`;
  const rule = (body: string): string =>
    `under tools: in ${config}, ${JSON.stringify(`${server}.${tool}`)}: { ${body} }`;
  const { path, recorded = "", asked = "", take } = note.nearest ?? {};
  const argument =
    tool && path?.startsWith("arguments.") ? path.slice("arguments.".length).replace(/\[\d+\]/g, "") : "";
  const listed = `[${JSON.stringify(argument)}]`;
  const leaf = (value: string): string => value.replace(/^"|\/?"$/g, "").replace(/^(?:\.|\$\{workdir\})\//, "");
  if (argument && leaf(recorded) === leaf(asked)) return [`If both name one file: ${rule(`paths: ${listed}`)}`, widen];
  if (argument) {
    const ignore = `If ${argument} cannot change the answer: ${rule(`ignore: ${listed}`)}`;
    const name = plainName(argument.split(".").at(-1) ?? "");
    if (VOLATILE.test(name)) return [ignore, widen];
    // To ignore what names or selects the target would make replay answer for another one.
    return mayBePath(name) || IDENTIFIER_NAME.test(name) || SELECTORS.has(name) ? [widen] : [widen, ignore];
  }
  if (reasons.includes("used-up")) return [widen, `If the tool changes nothing: ${rule("effect: read")}`];
  if (reasons.includes("world")) {
    return [
      widen,
      `If the servers started alike, record with one --world${take ? `, or replay --from ${quoted(take)}` : ""}.`,
    ];
  }
  return [widen];
}
