import { RepriseError } from "../../reprise-error.ts";
import { startViewer } from "../../viewer/viewer.ts";
import { defineCommand } from "../command.ts";
import { print, warn } from "../terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("paths", {
        type: "string",
        array: true,
        demandOption: true,
        describe: "Runs, logs, cassettes, suites or packs",
      })
      .option("port", { type: "number", describe: "The port on 127.0.0.1", defaultDescription: "any free one" })
      .example("$0 view runs/old runs/new", "Compare two runs")
      .example("$0 view my-suite", "Review tasks beside their references"),

  async run({ paths, port = 0 }) {
    if (!Number.isInteger(port) || port < 0 || port > 65_535) {
      throw new RepriseError("usage", `--port needs a whole number up to 65535, not ${port}.`);
    }
    const viewer = await startViewer(paths, port);
    const stopped = new Promise((resolve) => {
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, resolve);
    });
    await print(viewer.url);
    warn("Open that address in a browser. Ctrl-C stops the viewer.");
    await stopped;
    await viewer.close();
    return 0;
  },
});
