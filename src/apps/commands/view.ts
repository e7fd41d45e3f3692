import { once } from "node:events";
import { wholeNumber } from "../../base/whole-number.ts";
import { loadBaseline } from "../../eval/report/baseline-file.ts";
import { defineCommand } from "../cli/command.ts";
import { stopSignal } from "../terminal/stop-signal.ts";
import { print, warn } from "../terminal/terminal.ts";
import { startViewer } from "../viewer/viewer.ts";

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
      .option("baseline", { type: "string", describe: "Show what regressed against this saved baseline or run" })
      .example("$0 view runs/old runs/new", "Compare two runs")
      .example("$0 view my-suite", "Review tasks beside their references"),

  async run({ paths, port = 0, baseline }) {
    const earlier = baseline === undefined ? undefined : await loadBaseline(baseline);
    const viewer = await startViewer(paths, wholeNumber("--port", port, 0, 65_535), earlier);
    const stopped = once(stopSignal(), "abort");
    await print(viewer.url);
    for (const path of viewer.awaited) warn(`${path} holds no run yet. The page will show one that starts there.`);
    warn("Open that address in a browser. Ctrl-C stops the viewer.");
    await stopped;
    await viewer.close();
    return 0;
  },
});
