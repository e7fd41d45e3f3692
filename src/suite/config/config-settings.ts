import { type Part, part, partsOfWord } from "../../mcp/secrets/parts.ts";
import { headerPart } from "../../mcp/secrets/secrets.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import type { ConfigFields, SandboxSpec, ServerConfig } from "./config-schema.ts";

/** One text of a config that is handed to a program or sent to a host, and so could be a secret. */
export interface Setting {
  /** The way to it from the top of the file, such as `servers`, `db`, `args`, 2. */
  path: (string | number)[];
  text: string;
  /** What the detector should weigh, once `expand` has filled in the variables. */
  parts(expand?: (text: string) => string): Part[];
}

export function settingsOf({ servers, sandbox }: Pick<ConfigFields, "servers" | "sandbox">): Setting[] {
  const ofServers = Object.entries(servers).flatMap(([name, server]) => serverSettings(["servers", name], server));
  return [...ofServers, ...sandboxSettings(sandbox)];
}

/** A task's own sandbox, and the commands of its probes. */
export function taskSettings({ sandbox, checkpoints }: TaskSpec): Setting[] {
  const probes = checkpoints.flatMap((checkpoint, index) =>
    checkpoint.kind === "state_condition"
      ? commandSettings(["checkpoints", index, "probe", "command"], checkpoint.probe.command)
      : [],
  );
  return [...sandboxSettings(sandbox), ...probes];
}

function sandboxSettings({ setup, teardown, state = {} }: SandboxSpec = {}): Setting[] {
  return [
    ...commandSettings(["sandbox", "setup"], setup),
    ...commandSettings(["sandbox", "teardown"], teardown),
    ...Object.entries(state).flatMap(([name, { command, postgres, arguments: given = {} }]) => {
      const path = ["sandbox", "state", name];
      const texts = Object.entries(given).filter((entry): entry is [string, string] => typeof entry[1] === "string");
      return [
        ...commandSettings([...path, "command"], command),
        ...named(path, { postgres }),
        ...named([...path, "arguments"], Object.fromEntries(texts)),
      ];
    }),
  ];
}

function commandSettings(path: Setting["path"], words: readonly string[] = []): Setting[] {
  return words.map((text, index) => ({
    path: [...path, index],
    text,
    parts: (expand = String) => partsOfWord(expand(text), words[index - 1]),
  }));
}

function serverSettings(path: Setting["path"], { command, args, env = {}, url, headers }: ServerConfig): Setting[] {
  const sorted = Object.fromEntries(Object.entries(env).sort(([a], [b]) => (a < b ? -1 : 1)));
  return [
    ...named(path, { command }),
    ...named([...path, "env"], sorted),
    ...named(path, { url }),
    ...commandSettings([...path, "args"], args),
    ...named([...path, "headers"], headers, headerPart),
  ];
}

function named(
  path: Setting["path"],
  values: Record<string, string | undefined> = {},
  partOf: (name: string, value: string) => Part = part,
): Setting[] {
  return Object.entries(values).flatMap(([name, text]): Setting[] =>
    text === undefined
      ? []
      : [{ path: [...path, name], text, parts: (expand = String) => [partOf(name, expand(text))] }],
  );
}
