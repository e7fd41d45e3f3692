import { initSuite } from "../../authoring/init/init.ts";
import { plain } from "../../base/plain-text.ts";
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
      .example("$0 init my-suite --config .mcp.json --cassette demo.cassette", ""),

  async run({ suite, cassette, config: path }) {
    const config = path === undefined ? undefined : await loadConfig(path);
    const { files, notes } = initSuite(suite, { config, cassette });
    // Copying another's commands does not make them the user's own.
    if (path !== undefined && !isTrusted(path)) markUntrusted(suite);
    await print(plain(`Started ${suite} with ${files.join(", ")}.`));
    for (const note of notes) warn(note);
    const stored = `${suite}/suite.cassette`;
    if (cassette === undefined) warn(`Next, record into ${stored}; see "reprise record --help".`);
    else warn(`Next, make a task of a take: reprise distill ${stored} --prompt "..." --suite ${suite}`);
    return undefined;
  },
});
