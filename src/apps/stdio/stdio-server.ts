import { RepriseError } from "../../base/reprise-error.ts";
import type { Dial } from "../../mcp/transport/link.ts";
import { type StdioEnding, serveStdio } from "../../mcp/transport/stdio-face.ts";
import { warn } from "../terminal/terminal.ts";

/** Serves a `Dial` on this process's stdio until either side ends. */
export async function beStdioServer(dial: Dial): Promise<StdioEnding> {
  try {
    const ending = await serveStdio(dial, warn);
    if (ending.error !== undefined) throw ending.error;
    return ending;
  } finally {
    process.stdin.destroy();
  }
}

/** Once the files are closed, output that the client never reads must not keep this process alive. */
export function leaveSoon(): void {
  setTimeout(() => process.exit(), 2000).unref();
}

/** The exit code that passes a server's end on. If a signal ended it, the same one ends this process. */
export function exitLike({ code, signal, asked, received }: StdioEnding): number {
  // Stopping a server that outstays its client is Reprise's own doing, and no failure.
  if (!signal || (asked && !received)) return code ?? 0;
  const passed = received ?? signal;
  process.removeAllListeners(passed);
  process.once("exit", () => process.kill(process.pid, passed));
  return 1;
}

export function checkServerName(name: string): string {
  if (name !== "" && !name.includes(".") && !name.includes("__")) return name;
  throw new RepriseError(
    "server-name",
    `A server's name cannot be empty or hold "." or "__", as "${name}" does. Give another --server.`,
  );
}
