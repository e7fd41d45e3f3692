import { z } from "zod";
import { didYouMean } from "../../base/document/likely.ts";
import { messageOf } from "../../base/reprise-error.ts";
import { filledText, list, optional, orElse, text } from "../../scoring/task/fields.ts";
import { matchersSchema } from "../../scoring/task/predicates.ts";
import { regexOf } from "../../scoring/task/regex/regex.ts";
import { sandboxSchema } from "../../scoring/task/sandbox-spec.ts";
import { secretPattern } from "./secret-pattern.ts";

export const CONFIG_FORMAT = 1;

const serverSchema = z.strictObject({
  command: optional(filledText),
  args: optional(z.array(text)),
  env: optional(z.record(z.string(), text)),
  cwd: optional(filledText),
  url: optional(filledText),
  headers: optional(z.record(z.string(), text)),
  transport: optional(z.enum(["http", "sse", "ws"])),
  tags: optional(z.array(filledText)),
  description: optional(text),
});

const conditions = matchersSchema.refine(
  (matchers) => Object.keys(matchers).length > 0,
  'names no argument, so every call would be a read. Name one, or write "effect: read".',
);

const toolSchema = z.strictObject({
  effect: optional(
    z.union(
      [z.enum(["read", "write"]), z.strictObject({ read_if: conditions })],
      "must be read, write or { read_if: ... }.",
    ),
  ),
  same_as: optional(filledText),
  free: optional(z.array(filledText)),
  ignore: optional(z.array(filledText)),
  paths: optional(z.array(filledText)),
  commutes: optional(z.boolean()),
  volatile: optional(z.array(filledText)),
});

const ruleFields = {
  shared_state: list(z.array(filledText)),
  tools: orElse<Record<string, ToolConfig>>(z.record(z.string(), toolSchema), () => ({})),
  unrecorded_writes: optional(z.enum(["assume", "miss"])),
};

/** The part of a config that a take stores with itself. */
export const writtenRulesSchema = z.object(ruleFields);

const pattern = filledText.superRefine((source, context) => {
  try {
    secretPattern(source);
  } catch (error) {
    context.addIssue(`${messageOf(error)}.`);
  }
});

const fields = z.strictObject({
  format: optional(z.literal(CONFIG_FORMAT, `must be ${CONFIG_FORMAT}. A later format needs a newer Reprise.`)),
  name: optional(filledText),
  version: optional(filledText),
  license: optional(filledText),
  servers: orElse<Record<string, ServerConfig>>(z.record(z.string(), serverSchema), () => ({})),
  sandbox: optional(sandboxSchema),
  ...ruleFields,
  redact: orElse(
    z.strictObject({ env: list(filledText), patterns: list(pattern), keep: optional(z.array(filledText)) }),
    () => ({ env: [], patterns: [] }),
  ),
});

export type ConfigFields = z.output<typeof fields>;
export type ServerConfig = z.output<typeof serverSchema>;
export type SandboxSpec = z.output<typeof sandboxSchema>;
export type ToolConfig = z.output<typeof toolSchema>;

type Problem = [path: (string | number)[], message: string];

export const configSchema: z.ZodType<ConfigFields> = fields.transform((config, context) => {
  for (const [path, message] of [...serverProblems(config), ...referenceProblems(config)]) {
    context.addIssue({ code: "custom", path, message });
  }
  return config;
});

function* serverProblems({ servers }: ConfigFields): Generator<Problem> {
  for (const [name, server] of Object.entries(servers)) {
    const at = ["servers", name];
    if (name === "" || name.includes(".") || name.includes("__")) {
      yield [at, 'a server\'s name cannot be empty or hold "." or "__".'];
    }
    if (server.url !== undefined && !/^(?:(?:https?|wss?):\/\/|\$\{env:)/i.test(server.url)) {
      yield [[...at, "url"], "must start with http://, https://, ws:// or wss://."];
    }
    const [needed, misplaced] =
      server.url === undefined
        ? (["url", ["headers", "transport"]] as const)
        : (["command", ["command", "args", "env", "cwd"]] as const);
    for (const field of misplaced) {
      if (server[field] !== undefined)
        yield [[...at, field], `is only for a server with ${needed === "url" ? "a" : "no"} url.`];
    }
    if (server.url === undefined && server.command === undefined && (server.args ?? server.env ?? server.cwd)) {
      yield [[...at, "command"], "missing. Give the program to start."];
    }
  }
}

/** A config with no servers only gives rules, and those may name any server. */
function* referenceProblems({ servers, sandbox, shared_state, tools }: ConfigFields): Generator<Problem> {
  const names = Object.keys(servers);
  const references: Problem[] = [
    ...(sandbox?.servers ?? []).map((name, index): Problem => [["sandbox", "servers", index], name]),
    ...(sandbox?.local ?? []).map((name, index): Problem => [["sandbox", "local", index], name]),
    ...Object.entries(sandbox?.state ?? {}).flatMap(([source, { server_id }]): Problem[] =>
      server_id === undefined ? [] : [[["sandbox", "state", source, "server_id"], server_id]],
    ),
    ...shared_state.flatMap((group, row) => group.map((name, index): Problem => [["shared_state", row, index], name])),
  ];
  for (const [key, { same_as, effect }] of Object.entries(tools)) {
    const server = /^([^.]+)\../s.exec(key)?.[1];
    if (server === undefined) yield [["tools", key], `must be SERVER.TOOL, such as "${names[0] ?? "default"}.${key}".`];
    else references.push([["tools", key], server]);
    for (const [argument, { regex }] of Object.entries(typeof effect === "object" ? effect.read_if : {})) {
      const problem = regex === undefined ? undefined : regexOf(regex).problem;
      if (problem) yield [["tools", key, "effect", "read_if", argument, "regex"], problem];
    }
    if (key === `${server}.${same_as}`) yield [["tools", key, "same_as"], "must name another tool of the same server."];
  }
  for (const [path, name] of names.length > 0 ? references : []) {
    if (names.includes(name)) continue;
    yield [path, `there is no server "${name}".${didYouMean(name, names) || ` The servers are ${names.join(", ")}.`}`];
  }
}
