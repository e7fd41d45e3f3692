import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { asObject, asString } from "../../base/json/json.ts";
import { messageOf } from "../../base/reprise-error.ts";
import { Caller } from "../../mcp/client/caller.ts";
import { dialUrl } from "../../mcp/http/dial-url.ts";
import { classify, type Effect } from "../../mcp/tools/effect.ts";
import type { Dial } from "../../mcp/transport/link.ts";
import { dialStdio } from "../../mcp/transport/stdio-upstream.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import type { ServerConfig } from "../../suite/config/config.ts";

/** The first answer waits for the package to be downloaded. */
const START_MS = 180_000;

/** What it takes to find a program and download a package. */
const PASSED = /^(?:PATH|PATHEXT|SYSTEMROOT|COMSPEC|LANG|(?:HTTPS?|NO)_PROXY|NPM_CONFIG_REGISTRY|UV_DEFAULT_INDEX)$/i;

export type Vetting =
  { tools: { name: string; effect: Effect }[]; dynamism: NonNullable<TaskSpec["dynamism"]> } | { error: string };

/** Starts a server in an empty home, lists its tools and stops it. No tool is called. */
export async function vet(server: ServerConfig): Promise<Vetting> {
  const home = mkdtempSync(join(tmpdir(), "reprise-vet-"));
  let caller: Caller | undefined;
  try {
    caller = await Caller.connect(dialOf(server, home), { timeoutMs: START_MS });
    const definitions = await caller.list("tools/list");
    if (definitions.length === 0) return { error: "It lists no tools." };
    const tools = definitions.map((definition) => {
      const name = asString(definition.name) ?? "";
      return { name, effect: classify(name, definition).effect };
    });
    const closed = definitions.every(({ annotations }) => asObject(annotations).openWorldHint === false);
    const writes = tools.some(({ effect }) => effect !== "read");
    return { tools, dynamism: writes ? "stateful_write" : closed && !server.url ? "static" : "live_read" };
  } catch (error) {
    return { error: messageOf(error) };
  } finally {
    await caller?.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
}

function dialOf({ command = "", args = [], env, url, headers, transport }: ServerConfig, home: string): Dial {
  if (url !== undefined) return dialUrl(url, { headers, transport });
  // A proxy's or an index's address can hold a password.
  const passed = Object.entries(process.env).filter(
    ([name, value]) => PASSED.test(name) && !/\/\/[^/]*@/.test(value ?? ""),
  );
  const folders = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP"].map((name) => [name, home]);
  return dialStdio({ command, args, cwd: home, env: { ...env, ...Object.fromEntries([...passed, ...folders]) } });
}
