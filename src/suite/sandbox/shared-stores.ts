/** Servers that work on one part of a sandbox see each other's writes, whether or not `shared_state` says so. */

import { posix } from "node:path";
import type { Rules } from "../../mcp/tools/rules.ts";
import { SANDBOX_ID } from "../../mcp/wire/workdir.ts";
import type { Config } from "../config/config.ts";
import type { ServerConfig } from "../config/config-schema.ts";

const PATH = /\$\{workdir\}((?:[\\/][^?#"',;:]*)?)/g;
/** These are pointed at the sandbox to keep a server away from the user's own files, and rarely hold its data. */
const HOUSEKEEPING = /^(?:HOME|USERPROFILE|TMPDIR|TE?MP|XDG_\w+)$/;

/** The folders and files under `${workdir}` that a server names, each ending in `/`, and `${sandbox_id}` if it uses that. */
export function storesOf({
  command = "",
  args = [],
  env = {},
  cwd = "",
  url = "",
  headers = {},
}: ServerConfig): string[] {
  const storesIn = (words: string[]): string[] =>
    words.flatMap((word) => [
      ...Array.from(word.matchAll(PATH), ([, path = ""]) => posix.join("/", path.replaceAll("\\", "/"), "/")),
      ...(word.includes(SANDBOX_ID) ? [SANDBOX_ID] : []),
    ]);
  const variables = Object.entries(env).flatMap(([name, value]) => (HOUSEKEEPING.test(name) ? [] : [value]));
  const named = storesIn([command, ...args, ...variables, cwd, url, ...Object.values(headers)]);
  return named.length > 0 ? named : storesIn(Object.values(env));
}

/** A server that names no store could be using any. */
export function mayOverlap(a: readonly string[], b: readonly string[]): boolean {
  // Some file systems take no notice of case.
  const holds = (outer: string, inner: string): boolean => inner.toLowerCase().startsWith(outer.toLowerCase());
  return a.length === 0 || b.length === 0 || a.some((one) => b.some((other) => holds(one, other) || holds(other, one)));
}

/** The rules with one history for each two servers that the sandbox resets and that are not known to be apart. */
export function withSharedStores(rules: Rules, { servers, sandbox }: Pick<Config, "servers" | "sandbox">): Rules {
  const stores = Object.entries(servers)
    .map(([name, server]) => ({ name, own: storesOf(server) }))
    .filter(({ name, own }) => sandbox?.servers?.includes(name) ?? own.length > 0);
  const pairs = stores.flatMap((one, index) =>
    stores.slice(0, index).flatMap((other) => (mayOverlap(one.own, other.own) ? [[other.name, one.name]] : [])),
  );
  return pairs.length === 0 ? rules : { ...rules, sharedState: [...rules.sharedState, ...pairs] };
}
