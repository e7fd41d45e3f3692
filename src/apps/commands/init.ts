import { initSuite } from "../../authoring/init/init.ts";
import { plain } from "../../base/plain-text.ts";
import { quoted } from "../../replay/cure.ts";
import { loadConfig } from "../../suite/config/config.ts";
import { isTrusted, markUntrusted } from "../../suite/pack/trust.ts";
import { defineCommand } from "../cli/command.ts";
import { print, warn } from "../terminal/terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("suite", {
        type: "string",
        demandOption: true,
        describe: "The folder to start it in; made if missing",
      })
      .option("cassette", { type: "string", describe: "Copy this cassette's takes into the suite" })
      .option("config", { type: "string", describe: "Take the servers from this reprise.yaml or agent's MCP config" })
      .option("copy", {
        type: "string",
        describe: "Give each attempt a copy of this folder, and run its servers for real",
      })
      .example("$0 init my-suite --config .mcp.json --copy ./data", "")
      .example("$0 init my-suite --config .mcp.json --cassette demo.cassette", ""),

  async run({ suite, cassette, copy, config: path }) {
    const config = path === undefined ? undefined : await loadConfig(path, warn);
    const { files, notes, local } = initSuite(suite, { config, cassette, copy });
    // Copying another's commands does not make them the user's own.
    if (path !== undefined && !isTrusted(path)) markUntrusted(suite);
    await print(plain(`Started ${suite} with ${files.join(", ")}.`));
    if (local.length > 0)
      await print(plain(`These servers run for real, on a fresh copy for each attempt: ${local.join(", ")}.`));
    for (const note of notes) warn(note);
    if (config && cassette === undefined && Object.keys(config.servers).length === 0)
      warn(`${path} gives no server. Add yours to reprise.yaml.`);
    const [folder, stored] = [suite, `${suite}/suite.cassette`].map(quoted);
    if (cassette === undefined)
      warn(`Next, make a task: reprise capture ${folder} --prompt "..." --agent "COMMAND {mcp_url} {prompt}"`);
    else warn(`Next, make a task of a take: reprise distill ${stored} --prompt "..." --suite ${folder}`);
    return undefined;
  },
});
