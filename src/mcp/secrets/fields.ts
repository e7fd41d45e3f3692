import { endOfString } from "../../base/json/json.ts";

const COLON = /\s*:\s*"/y;

/**
 * Offers each string of JSON that is a field's value, as written and with its quotes, to `rewrite`, which gives the
 * text to put there or undefined. It is on the relay path, so nothing is decoded unasked.
 */
export function rewriteFields(
  bytes: Buffer,
  rewrite: (name: string, raw: string, decoded: () => string) => string | undefined,
): Buffer {
  const raw = bytes.toString("latin1");
  const pieces: Buffer[] = [];
  let copied = 0;
  for (let start = raw.indexOf('"'), end = 0; start !== -1; start = raw.indexOf('"', end)) {
    end = endOfString(raw, start);
    COLON.lastIndex = end;
    if (!COLON.test(raw)) continue;
    const name = raw.slice(start + 1, end - 1);
    const from = COLON.lastIndex - 1;
    const to = endOfString(raw, from);
    end = to;
    const text = rewrite(name, raw.slice(from, to), () => decodeLiteral(bytes.toString("utf8", from, to)));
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
