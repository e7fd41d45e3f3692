import { existsSync } from "node:fs";
import { join } from "node:path";
import { CassetteReader } from "../../cassette/cassette-reader.ts";
import { processPerCallHint } from "../../cassette/process-per-call.ts";
import { suitePaths } from "../../suite/config/suite-paths.ts";
import { openSource } from "../../suite/pack/open-source.ts";
import { defineCommand } from "../cli/command.ts";
import { exchangeJson } from "../show/exchange-json.ts";
import { pathsFor, readable } from "../show/show.ts";
import { print, printJson, warn } from "../terminal/terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("file", { type: "string", demandOption: true, describe: "A cassette, log, run, suite or pack" })
      .option("take", { type: "string", describe: "Only this take" })
      .option("config", { type: "string", describe: "Class the tools under this reprise.yaml" })
      .option("changes", { type: "boolean", describe: "What each take changed in its sandbox, as a diff" })
      .option("json", { type: "boolean", describe: "A line of JSON per exchange or change" })
      .example("$0 show demo.cassette", ""),

  async run({ file, take: name, config, changes, json }) {
    const runLog = join(file, "run.cassette");
    const source = await openSource(existsSync(runLog) ? runLog : file);
    let cassette: CassetteReader | undefined;
    try {
      cassette = CassetteReader.open(source.cassette);
      const takes = name === undefined ? cassette.takes() : [cassette.take(name)];
      const own = source.kind === "suite" && source.writable ? suitePaths(source.path).config : undefined;
      const paths = { log: file, config: config ?? own };
      if (changes) await (await import("../show/changes.ts")).showChanges(cassette, takes, json);
      else if (json) {
        for (const take of takes)
          for (const exchange of cassette.exchanges(take))
            await printJson(exchangeJson(take, exchange, pathsFor(take, paths)));
      } else for await (const lines of readable(cassette, takes, paths)) await print(lines);
      const hint = processPerCallHint(cassette);
      if (hint) warn(hint);
      return 0;
    } finally {
      cassette?.close();
      source.close();
    }
  },
});
