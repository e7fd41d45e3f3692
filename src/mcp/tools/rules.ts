import type { JsonObject } from "../../base/json/json.ts";

export type Effect = "read" | "write" | "unknown";

export interface ToolRule {
  /** A function says whether a call with these arguments is a read; if not, it is a write. */
  effect?: "read" | "write" | ((args: JsonObject) => boolean);
  sameAs?: string;
  /** In these three, a nested argument is a dotted path, and a list's items share the list's path. */
  free?: readonly string[];
  ignore?: readonly string[];
  paths?: readonly string[];
  commutes?: boolean;
  /** The fields of the result that the server invents, by dotted path. */
  volatile?: readonly string[];
}

/** The part of a config that changes how requests match. */
export interface Rules {
  sharedState: readonly (readonly string[])[];
  /** By `SERVER.TOOL`. */
  tools: ReadonlyMap<string, ToolRule>;
  /** A valid write that was never recorded is acknowledged, and is no miss. */
  assumeWrites?: boolean;
}

export const NO_RULES: Rules = { sharedState: [], tools: new Map() };

/** A tool's rule, with what it inherits through `sameAs`, which here names the end of the chain. */
export function ruleFor(rules: Rules, server: string, tool: string): ToolRule {
  let rule: ToolRule = {};
  const chain: string[] = [];
  let name: string | undefined = tool;
  for (; name !== undefined && !chain.includes(name); name = rules.tools.get(`${server}.${name}`)?.sameAs) {
    chain.push(name);
    rule = { ...rules.tools.get(`${server}.${name}`), ...rule };
  }
  // Tools that name each other must agree on one of them.
  return { ...rule, sameAs: name === undefined ? chain.at(-1) : chain.slice(chain.indexOf(name)).sort()[0] };
}

/** A tool and all that are declared the same as it. */
export function aliasesOf(rules: Rules, server: string, tool: string): string[] {
  const { sameAs = tool } = ruleFor(rules, server, tool);
  const named = [...rules.tools.keys()]
    .filter((key) => key.startsWith(`${server}.`))
    .map((key) => key.slice(server.length + 1));
  return [...new Set([tool, sameAs, ...named.filter((name) => ruleFor(rules, server, name).sameAs === sameAs)])];
}

/** The servers that have one history with this one, itself included. */
export function groupOf(rules: Rules, server: string): string[] {
  const group = new Set([server]);
  for (const member of group) {
    for (const shared of rules.sharedState) if (shared.includes(member)) for (const other of shared) group.add(other);
  }
  return [...group].sort();
}
