import { isUtf8 } from "node:buffer";
import { asObject, parseJson, stringifyJson, tryParseJson } from "../../base/json/json.ts";
import { scanContainer, spanAt, splice } from "../../base/json/scan.ts";
import type { Change } from "../../cassette/changes.ts";
import type { Item } from "../../cassette/contents.ts";
import { inLiteral, outside, type Rewrite, rewriteLiterals } from "../../mcp/secrets/encodings.ts";

/** How a sandboxed recording writes text that itself said `${workdir}` or its like. It must stay written so. */
const ESCAPED_PLACEHOLDER = /(\\u0024\{[\w:]+\})/;

/** Rewrites the strings of JSON text, keys included, and leaves every other character as it is. */
export function rewriteJson(text: string, rewrite: Rewrite): string {
  return rewriteLiterals(text, (literal) => {
    if (!ESCAPED_PLACEHOLDER.test(literal)) return inLiteral(literal, rewrite) ?? rewrite(literal);
    const inPart: Rewrite = (part) => inLiteral(`"${part}"`, rewrite)?.slice(1, -1) ?? rewrite(part);
    return `"${outside(ESCAPED_PLACEHOLDER, literal.slice(1, -1), inPart)}"`;
  });
}

/** Rewrites all the text of a take or message. Bytes that need no change come back as the same buffer. */
export function rewriteItem(item: Item, rewrite: Rewrite): Item {
  const inValue = <Value extends object>(value: Value): Value =>
    parseJson(rewriteJson(stringifyJson(value), rewrite)) as Value;
  if ("connection" in item) return { connection: { ...item.connection, server: rewrite(item.connection.server) } };
  if ("take" in item) {
    const { name, world, taskId, answer, meta } = item.take;
    const texts = { taskId: taskId && rewrite(taskId), answer: answer && rewrite(answer), meta: inValue(meta) };
    return { take: { ...item.take, name: rewrite(name), world: rewrite(world), ...texts } };
  }
  const { kind, bytes, note } = item.message;
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  const text = bytes.toString(encoding);
  const changed = kind === "noise" ? rewrite(text) : rewriteJson(text, rewrite);
  const safe = changed === text ? bytes : Buffer.from(changed, encoding);
  return { message: { ...item.message, bytes: safe, note: note && inValue(note) } };
}

/** A take's changes are sorted by target, and a replacement may have renamed some. */
export function inOrder(item: Item): Item {
  if (!("message" in item) || item.message.kind !== "event") return item;
  const { bytes } = item.message;
  const list = asObject(tryParseJson(bytes.toString())).type === "changes" ? spanAt(bytes, ["changes"]) : undefined;
  const members = (list && scanContainer(bytes, list.start)?.members) ?? [];
  // They are moved as written, so that an escaped placeholder stays escaped.
  const written = members.map(({ start, end }) => bytes.toString("utf8", start, end));
  const targets = new Map(written.map((text) => [text, (parseJson(text) as Change).target]));
  written.sort((a, b) => ((targets.get(a) ?? "") < (targets.get(b) ?? "") ? -1 : 1));
  return list ? { message: { ...item.message, bytes: splice(bytes, list, `[${written.join(",")}]`) } } : item;
}
