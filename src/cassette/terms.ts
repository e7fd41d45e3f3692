/**
 * The index is one table of postings, from a term to the messages that have it. Terms are hashes, so whoever looks
 * one up checks what comes back. None depends on a config, and all can be rebuilt from the messages.
 */
import { asObject, isNumber, type Json } from "../wire/json.ts";
import type { Ask } from "../wire/key.ts";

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

/** 47 bits and never 0, which SQLite stores in six bytes. This function is part of the file format. */
function hash(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x27d4eb2f;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x85ebca6b) ^ (high >>> 15);
  }
  return (Math.imul(high ^ low, 0xc2b2ae35) >>> 17) * 2 ** 32 + (low >>> 0) || 1;
}
