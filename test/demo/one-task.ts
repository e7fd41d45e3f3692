import { join } from "node:path";
import { reprise } from "../support/cli.ts";
import { writeFiles } from "../support/live-suite.ts";
import { FILESYSTEM_SERVER, ROOT, scratch } from "../support/paths.ts";

const PROMPT = "Add up the north region's sales in sales.csv and leave the total in report.txt.";

/** Captures one task on the real filesystem server, and returns what the gate says of two other agents. */
export async function captureAndGate(say: (text: string) => void) {
  const cwd = scratch();
  writeFiles(cwd, {
    "data/sales.csv": "region,amount\nnorth,1200\nsouth,900\nnorth,550\n",
    ".mcp.json": JSON.stringify({ mcpServers: { fs: { command: "node", args: [FILESYSTEM_SERVER, "./data"] } } }),
  });
  const agent = (way) => ["--agent", `node ${JSON.stringify(join(ROOT, "test/demo/agent.js"))} {mcp_url} ${way}`];
  const step = async (title, args) => {
    const result = await reprise(args, { cwd });
    const [first] = (result.stdout || result.stderr).trimEnd().split("\n\n");
    say(`${title}\n${`${first}\nExit code ${result.code}.`.replace(/^/gm, "   ")}\n`);
    return result;
  };
  const gate = (way) => ["run", "my-suite", ...agent(way), "--min-pass", "1", "-k", "1", "--fresh", "--out", "run"];
  await step("1. reprise init, from an agent's config:", [
    "init",
    "my-suite",
    "--config",
    ".mcp.json",
    "--copy",
    "./data",
  ]);
  await step(`2. reprise capture "${PROMPT}"`, [
    "capture",
    "my-suite",
    "--id",
    "north-total",
    "--prompt",
    PROMPT,
    ...agent("plain"),
  ]);
  return {
    roundabout: await step(
      "3. reprise run, for an agent that drafts it in other words and then moves it:",
      gate("roundabout"),
    ),
    harmful: await step("4. reprise run, for an agent that also empties sales.csv:", gate("harmful")),
  };
}
