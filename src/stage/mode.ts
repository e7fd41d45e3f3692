export const MODES = ["replay", "extend", "record", "live"] as const;
export type Mode = (typeof MODES)[number];

/** An `extended` server is replayed, and asked live for what the cassette lacks. */
export type BackendKind = "live" | "replayed" | "extended";

/** The kind of backend that a mode gives each server: those with a recording, and those that the config can reach. */
export function presetOf(
  mode: Mode,
  { recorded, reachable }: Record<"recorded" | "reachable", readonly string[]>,
): Map<string, BackendKind> {
  const all = (servers: readonly string[], kind: BackendKind): [string, BackendKind][] =>
    servers.map((server) => [server, kind]);
  if (!replays(mode)) return new Map(all(reachable, "live"));
  return new Map([...all(recorded, "replayed"), ...(mode === "extend" ? all(reachable, "extended") : [])]);
}

export function replays(mode: Mode): boolean {
  return mode === "replay" || mode === "extend";
}
