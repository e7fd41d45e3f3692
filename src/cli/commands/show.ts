import { CassetteReader } from "../../cassette/cassette-reader.ts";
import { processPerCallHint } from "../../cassette/process-per-call.ts";
import type { TakeEvent } from "../../cassette/records.ts";
import { NO_RULES } from "../../replay/rules.ts";
import { exchangeJson } from "../../show/exchange-json.ts";
import { endingLines, exchangeLines, takeHeading, toolLines } from "../../show/readable.ts";
import { ToolClasses } from "../../show/tool-classes.ts";
import { asString } from "../../wire/json.ts";
import { defineCommand } from "../command.ts";
import { print, printJson, warn } from "../terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("file", { type: "string", demandOption: true, describe: "A cassette, log, suite or pack" })
      .option("take", { type: "string", describe: "Only this take" })
      .option("json", { type: "boolean", describe: "A line of JSON per exchange" })
      .example("$0 show demo.cassette", ""),

  async run(options) {
    const cassette = CassetteReader.open(options.file);
    try {
      const tools = new ToolClasses();
      for (const take of options.take === undefined ? cassette.takes() : [cassette.take(options.take)]) {
        const paths = { log: options.file, cassette: asString(take.meta.cassette) };
        if (options.json) {
          for (const exchange of cassette.exchanges(take)) await printJson(exchangeJson(take, exchange, paths));
          continue;
        }
        const events: TakeEvent[] = [];
        await print(takeHeading(take, cassette.status(take)));
        for (const exchange of cassette.exchanges(take, events)) {
          tools.see(exchange);
          await print(exchangeLines(exchange, paths).join("\n"));
        }
        await print([...endingLines(take, events), ""].join("\n"));
      }
      for (const line of toolLines(tools.all(NO_RULES))) await print(line);
      const hint = processPerCallHint(cassette);
      if (hint) warn(hint);
      return 0;
    } finally {
      cassette.close();
    }
  },
});
