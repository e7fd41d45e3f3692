import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { reprise } from "../support/cli.ts";
import { FILESYSTEM_SERVER, MEMORY_SERVER, ROOT, scratch } from "../support/paths.ts";
import { sdkClient } from "../support/sdk-client.ts";

const SALES = "region,amount\nnorth,1200\nsouth,900\nnorth,550\n";

function northTotal(csv: string) {
  const rows = csv.split("\n").map((line) => line.split(","));
  return rows.reduce((sum, [region, amount]) => sum + (region === "north" ? Number(amount) : 0), 0);
}

/** The steps that the scripted agents are made of, over the official SDK's clients. */
async function connect(argsFor: (server: string) => string[], env: Record<string, string> = {}) {
  const clients = { fs: await sdkClient(argsFor("fs")), memory: await sdkClient(argsFor("memory"), env) };
  const call = async (server, name, args = {}) =>
    (await clients[server].callTool({ name, arguments: args })).content[0].text;
  const folder = (await call("fs", "list_allowed_directories")).split("\n")[1];
  return {
    look: () => call("fs", "list_directory", { path: folder }),
    recall: () => call("memory", "read_graph"),
    sum: async () => northTotal(await call("fs", "read_text_file", { path: `${folder}/sales.csv` })),
    report: (total) => call("fs", "write_file", { path: `${folder}/report.txt`, content: `North total: ${total}\n` }),
    remember: (total) =>
      call("memory", "create_entities", {
        entities: [{ name: "north", entityType: "region", observations: [`sold ${total}`] }],
      }),
    close: () => Promise.all([clients.fs.close(), clients.memory.close()]),
  };
}

/** Records one agent on real servers, deletes their data, replays two others, and returns what `check` says of each. */
export async function recordReplayCheck(say: (text: string) => void) {
  const [files, memory, out] = [scratch(), scratch(), scratch()];
  const [cassette, log] = [join(out, "demo.cassette"), join(out, "log.cassette")];
  writeFileSync(join(files, "sales.csv"), SALES);

  say("1. Recording an agent on the real filesystem and memory servers.");
  const commands = {
    fs: ["--workdir", files, "--", process.execPath, FILESYSTEM_SERVER, files],
    memory: ["--", process.execPath, MEMORY_SERVER],
  };
  const first = await connect((server) => ["record", cassette, "--server", server, ...commands[server]], {
    MEMORY_FILE_PATH: join(memory, "graph.jsonl"),
  });
  await first.look();
  await first.recall();
  const total = await first.sum();
  await first.report(total);
  await first.remember(total);
  await first.close();

  say("2. Deleting the servers' data. From here on no server runs.");
  for (const folder of [files, memory]) rmSync(folder, { recursive: true });

  const replayed = async (take, script) => {
    const agent = await connect((server) => ["replay", cassette, "--server", server, "--log", log, "--take", take]);
    await script(agent);
    await agent.close();
    const checked = await reprise(["check", log, "--task", join(ROOT, "test/demo/north-total.yaml"), "--take", take]);
    say(`${checked.stdout}${checked.stderr}`.trimEnd().replace(/^/gm, "   "));
    return checked;
  };
  say("3. Replaying a second agent, which makes its calls in another order:");
  const reordered = await replayed("reordered", async (agent) => {
    const sum = await agent.sum();
    await agent.remember(sum);
    await agent.look();
    await agent.report(sum);
  });
  say("4. Replaying a careless agent, which forgets the report:");
  const careless = await replayed("careless", async (agent) => agent.remember(await agent.sum()));
  return { reordered, careless };
}
