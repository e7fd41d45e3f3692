/** What several servers say, put as one server would say it. */

import { asArray, asObject, asString, isObject, type Json, type JsonObject } from "../../base/json/json.ts";
import { VERSION } from "../../base/version.ts";
import { META } from "../../mcp/wire/protocol.ts";

export const SEPARATOR = "__";

const SERVER_INFO = { name: "reprise", version: VERSION };

export interface Said {
  server: string;
  result: JsonObject;
}

/** Whatever either offers. */
export function union(a: Json | undefined, b: Json | undefined): Json | undefined {
  if (Array.isArray(a) && Array.isArray(b)) return [...new Set([...a, ...b])];
  if (!isObject(a) || !isObject(b)) return a || (b ?? a);
  return Object.fromEntries(Object.keys({ ...a, ...b }).map((key) => [key, union(a[key], b[key])]));
}

export function mergedHandshake(method: string, all: readonly Said[]): JsonObject {
  const capabilities = all.map(({ result }) => result.capabilities).reduce(union, {});
  const notes = all.flatMap(({ server, result }) => (result.instructions ? `# ${server}\n${result.instructions}` : []));
  const instructions = notes.join("\n\n") || undefined;
  if (method === "initialize") {
    // Revisions only add to what a result may hold, so the newest covers them all.
    const protocolVersion = all
      .map(({ result }) => asString(result.protocolVersion) ?? "")
      .sort()
      .at(-1);
    return { protocolVersion, capabilities, serverInfo: SERVER_INFO, instructions };
  }
  const [first = [], ...others] = all.map(({ result }) => asArray(result.supportedVersions));
  const supportedVersions = first.filter((version) => others.every((versions) => versions.includes(version)));
  return { supportedVersions, capabilities, instructions, _meta: { [META.serverInfo]: SERVER_INFO } };
}

/** Tools and prompts get their server's name. A resource keeps its URI, which other answers may mention. */
export function mergedList(field: string, all: readonly Said[]): JsonObject {
  const named = field === "tools" || field === "prompts";
  const items = all.flatMap(({ server, result }) =>
    asArray(result[field]).map((item) => {
      return named ? { ...asObject(item), name: `${server}${SEPARATOR}${asObject(item).name}` } : item;
    }),
  );
  return { [field]: items };
}

/** OpenAI's and Google's APIs refuse a longer name for a tool. */
const MAX_NAME_LENGTH = 64;

export function longNamesWarning({ tools }: JsonObject): string | undefined {
  const names = asArray(tools).map((tool) => String(asObject(tool).name));
  const [first, ...others] = names.filter((name) => name.length > MAX_NAME_LENGTH);
  const more = others.length > 0 ? `, as ${others.length} more do` : "";
  return (
    first &&
    `On /mcp, the tool ${first} has a name of over ${MAX_NAME_LENGTH} characters${more}, which some models refuse. Give its server a shorter name, or connect to /mcp/SERVER.`
  );
}
