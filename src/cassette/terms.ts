/**
 * The index is one table of postings, from a term to the messages that have it. Terms are hashes, so whoever looks
 * one up checks what comes back. None depends on a config, and all can be rebuilt from the messages.
 */
import { asObject, isNumber, type Json } from "../base/json/json.ts";
import type { Ask } from "../mcp/wire/key.ts";

/** Every message of a take. */
export const TAKE_TERM = 0;

/** The messages that belong to a request. */
export function partsTerm(exchange: number): number {
  return -exchange;
}

export function keyTerm(key: string): number {
  return hash(key);
}

/** The requests of one method, or of one tool. */
export function laneTerm(server: string, method: string, tool = ""): number {
  return hash(`lane\n${server}\n${method}\n${tool}`);
}

/** Each take's first call of each of a server's tools. */
export function firstCallTerm(server: string): number {
  return hash(`first\n${server}`);
}

/** A tool's calls whose argument resembles this value: case, spacing and leading folders aside. */
export function argumentTerm(server: string, tool: string, name: string, value: Json | undefined): number | undefined {
  if (!isNumber(value) && (typeof value !== "string" || value.length > 200)) return undefined;
  const stem = String(value).toLowerCase().replace(/\s+/g, "").split(/[/\\]/).findLast(Boolean);
  if (!stem || stem === "." || stem === ".." || stem === "${workdir}") return undefined;
  return hash(`argument\n${server}\n${tool}\n${name}\n${stem}`);
}

export function termsOf({ server, method, tool, params, key }: Ask): number[] {
  const terms = [keyTerm(key), laneTerm(server, method, tool)];
  if (!tool) return terms;
  for (const [name, value] of Object.entries(asObject(params.arguments))) {
    const term = argumentTerm(server, tool, name, value);
    if (term !== undefined) terms.push(term);
  }
  return terms;
}

const PIECE_BYTES = 16_384;
/** A piece of text, and room for the zeros that fill up its last word. */
const WORDS = new DataView(new ArrayBuffer(PIECE_BYTES + 4));
const PIECE = new Uint8Array(WORDS.buffer, 0, PIECE_BYTES);
const ENCODER = new TextEncoder();

/**
 * 47 bits and never 0, which SQLite stores in six bytes. It reads UTF-8 a word at a time, since a key is as long as
 * its request. This function is part of the file format.
 */
function hash(text: string): number {
  let low = 0x811c9dc5 ^ text.length;
  let high = 0x27d4eb2f;
  for (let rest = text; rest !== ""; ) {
    const { read, written } = ENCODER.encodeInto(rest, PIECE);
    WORDS.setInt32(written, 0);
    for (let at = 0; at < written; at += 4) {
      const word = WORDS.getInt32(at, true);
      low = Math.imul(low ^ word, 0x9e3779b1);
      low ^= low >>> 15;
      high = Math.imul(high ^ word, 0x85ebca6b);
      high ^= high >>> 13;
    }
    rest = rest.slice(read);
  }
  return (Math.imul(high, 0xc2b2ae35) >>> 17) * 2 ** 32 + (low >>> 0) || 1;
}
