/** Finds where things are in JSON bytes without building them. It checks structure, not every token. */

export interface Span {
  start: number;
  end: number;
}

export interface Member extends Span {
  /** Empty for an item of an array. */
  name: string;
}

export interface Container extends Span {
  members: Member[];
  depth: number;
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
export const OPEN_OBJECT = 0x7b;
export const OPEN_ARRAY = 0x5b;
const CLOSE_OBJECT = 0x7d;
const CLOSE_ARRAY = 0x5d;

function isSpace(byte: number | undefined): boolean {
  return byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09;
}

export function skipSpace(bytes: Buffer, from: number): number {
  let at = from;
  while (isSpace(bytes[at])) at++;
  return at;
}

/** Past the closing quote, or -1. A plain loop beats a native search on short strings and ones full of escapes. */
function skipString(bytes: Buffer, start: number): number {
  let at = start + 1;
  while (at < bytes.length) {
    for (const stop = Math.min(at + 48, bytes.length); at < stop; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) return at + 1;
      if (byte === BACKSLASH) at++;
    }
    const quote = bytes.indexOf(QUOTE, at);
    if (quote === -1) return -1;
    let before = quote - 1;
    while (bytes[before] === BACKSLASH) before--;
    if ((quote - before) % 2 === 1) return quote + 1;
    at = quote + 1;
  }
  return -1;
}

/** Past the value at `start`, or -1. Raises `seen.depth` to the nesting met on the way. */
function skipValue(bytes: Buffer, start: number, seen: { depth: number }): number {
  const first = bytes[start];
  if (first === QUOTE) return skipString(bytes, start);
  let at = start;
  if (first !== OPEN_OBJECT && first !== OPEN_ARRAY) {
    for (; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === COMMA || byte === CLOSE_OBJECT || byte === CLOSE_ARRAY || isSpace(byte)) break;
    }
    return at > start ? at : -1;
  }
  for (let depth = 1; at !== -1 && at < bytes.length; ) {
    const byte = bytes[at];
    at = byte === QUOTE ? skipString(bytes, at) : at + 1;
    if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) seen.depth = Math.max(seen.depth, ++depth);
    else if ((byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) && --depth === 1) return at;
  }
  return -1;
}

/** The text of the JSON string in a span, or undefined if something else is there. */
export function stringAt(bytes: Buffer, start: number, end: number): string | undefined {
  if (bytes[start] !== QUOTE) return undefined;
  let text = "";
  for (let at = start + 1; at < end - 1; at++) {
    const byte = bytes[at] ?? 0;
    if (byte === BACKSLASH || byte > 0x7e || text.length > 12) return decodeString(bytes.toString("utf8", start, end));
    text += String.fromCharCode(byte);
  }
  return text;
}

function decodeString(literal: string): string | undefined {
  try {
    return JSON.parse(literal);
  } catch {
    return undefined;
  }
}

/** The direct members of the object or array that opens at `start`, or undefined if it is not well formed. */
export function scanContainer(bytes: Buffer, start: number): Container | undefined {
  const named = bytes[start] === OPEN_OBJECT;
  if (!named && bytes[start] !== OPEN_ARRAY) return undefined;
  const close = named ? CLOSE_OBJECT : CLOSE_ARRAY;
  const container: Container = { start, end: -1, members: [], depth: 1 };
  let at = skipSpace(bytes, start + 1);
  while (bytes[at] !== close) {
    if (container.members.length > 0) {
      if (bytes[at] !== COMMA) return undefined;
      at = skipSpace(bytes, at + 1);
    }
    let name: string | undefined = "";
    if (named) {
      const nameEnd = bytes[at] === QUOTE ? skipString(bytes, at) : -1;
      name = nameEnd === -1 ? undefined : stringAt(bytes, at, nameEnd);
      at = skipSpace(bytes, nameEnd);
      if (name === undefined || bytes[at] !== COLON) return undefined;
      at = skipSpace(bytes, at + 1);
    }
    const end = skipValue(bytes, at, container);
    if (end === -1) return undefined;
    container.members.push({ name, start: at, end });
    at = skipSpace(bytes, end);
  }
  container.end = at + 1;
  return container;
}

/** Where the value under a path of field names is. Of repeated names the last counts, as in `JSON.parse`. */
export function spanAt(bytes: Buffer, path: readonly string[], from = 0): Span | undefined {
  let span: Span | undefined = { start: skipSpace(bytes, from), end: bytes.length };
  for (const name of path) {
    span = scanContainer(bytes, span.start)?.members.findLast((member) => member.name === name);
    if (!span) return undefined;
  }
  return span;
}

/** The same bytes with one span replaced by JSON text. */
export function splice(bytes: Buffer, span: Span, json: string): Buffer {
  const length = Buffer.byteLength(json);
  const spliced = Buffer.allocUnsafe(bytes.length - (span.end - span.start) + length);
  bytes.copy(spliced, 0, 0, span.start);
  spliced.write(json, span.start);
  bytes.copy(spliced, span.start + length, span.end);
  return spliced;
}

/** The same bytes with the value under a path replaced, if there is one. */
export function spliceAt(bytes: Buffer, path: readonly string[], json: string): Buffer {
  const span = spanAt(bytes, path);
  return span ? splice(bytes, span, json) : bytes;
}

/** The JSON text of the value under a path, as it was written. */
export function textAt(bytes: Buffer, path: readonly string[]): string | undefined {
  const span = spanAt(bytes, path);
  return span && bytes.toString("utf8", span.start, span.end);
}
