import { endOfString } from "../../base/json/json.ts";

const COLON = /\s*:\s*/y;
const FLAG = /^"--[\w.-]{2,64}"$/;
const VALUE_NEXT = /^\s*,\s*"value"/;
const MAX_NAME_LENGTH = 80;

/**
 * Offers each string value of JSON, as written and with its quotes, to `rewrite`, which gives the text to put there or
 * undefined. A value goes by its field's name, or by the flag or the `name` that comes just before it. This is on the
 * relay path, so nothing is decoded unasked.
 */
export function rewriteFields(
  bytes: Buffer,
  rewrite: (name: string, raw: string, decoded: () => string) => string | undefined,
): Buffer {
  const raw = bytes.toString("latin1");
  const pieces: Buffer[] = [];
  let copied = 0;
  let field = "";
  let label: string | undefined;
  for (let start = raw.indexOf('"'), end = 0; start !== -1; start = raw.indexOf('"', end)) {
    end = endOfString(raw, start);
    COLON.lastIndex = end;
    if (COLON.test(raw)) {
      field = raw.slice(start + 1, end - 1);
      if (field !== "value") label = undefined;
      continue;
    }
    const [from, to] = [start, end];
    const written = raw.slice(from, to);
    const text = rewrite(label ?? field, written, () => decodeLiteral(bytes.toString("utf8", from, to)));
    const isLabel = (field === "name" || field === "key") && VALUE_NEXT.test(raw.slice(to, to + 32));
    label = written.length <= MAX_NAME_LENGTH && (isLabel || FLAG.test(written)) ? written.slice(1, -1) : undefined;
    if (text === undefined) continue;
    pieces.push(bytes.subarray(copied, from), Buffer.from(JSON.stringify(text)));
    copied = to;
  }
  return copied === 0 ? bytes : Buffer.concat([...pieces, bytes.subarray(copied)]);
}

/** A malformed string is searched as it stands. */
export function decodeLiteral(literal: string): string {
  try {
    return JSON.parse(literal);
  } catch {
    return literal.slice(1, -1);
  }
}
