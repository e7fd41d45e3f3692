export const MODES = ["replay", "extend", "record", "live"] as const;
export type Mode = (typeof MODES)[number];

/** An `extended` server is replayed, and asked live for what the cassette lacks. */
export type BackendKind = "live" | "replayed" | "extended";

/**
 * The kind of backend that a mode gives each server: those with a recording, those that the config can reach, and the
 * local ones, which are live in every mode.
 */
export function presetOf(
  mode: Mode,
  { recorded, reachable, local }: Record<"recorded" | "reachable" | "local", readonly string[]>,
): Map<string, BackendKind> {
  const all = (servers: readonly string[], kind: BackendKind): [string, BackendKind][] =>
    servers.map((server) => [server, kind]);
  if (!replays(mode)) return new Map(all(reachable, "live"));
  return new Map([
    ...all(recorded, "replayed"),
    ...(mode === "extend" ? all(reachable, "extended") : []),
    ...all(local, "live"),
  ]);
}

export function replays(mode: Mode): boolean {
  return mode === "replay" || mode === "extend";
}

export const LOCAL_OPTION = {
  type: "boolean",
  describe: "Run the servers of sandbox.local for real; --no-local serves them from the cassette",
  defaultDescription: "true",
} as const;
