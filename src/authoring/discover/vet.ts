import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { asObject, asString } from "../../base/json/json.ts";
import { messageOf } from "../../base/reprise-error.ts";
import { startServer } from "../../engine/start-server.ts";
import { Caller } from "../../mcp/client/caller.ts";
import { classify } from "../../mcp/tools/effect.ts";
import type { Effect } from "../../mcp/tools/rules.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import type { ServerConfig } from "../../suite/config/config.ts";

/** The first answer waits for the package to be downloaded. */
const START_MS = 180_000;

export type Vetting =
  { tools: { name: string; effect: Effect }[]; dynamism: NonNullable<TaskSpec["dynamism"]> } | { error: string };

/** Starts a server in an empty home, lists its tools and stops it. No tool is called. */
export async function vet(server: ServerConfig): Promise<Vetting> {
  const home = mkdtempSync(join(tmpdir(), "reprise-vet-"));
  let caller: Caller | undefined;
  try {
    const dial = await startServer({ ...server, cwd: home }, { environment: { emptyHome: home } });
    caller = await Caller.connect(dial, { timeoutMs: START_MS });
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
