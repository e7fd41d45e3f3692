import type { SuiteOptions } from "../../authoring/simulate/simulate-suite.ts";
import { columns, plain } from "../../base/plain-text.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { wholeNumber } from "../../base/whole-number.ts";
import { isFaithfulEnough, serversWith, simulatorPaths } from "../../engine/simulator/simulator-files.ts";
import type { Model } from "../../eval/model/model.ts";
import { suitePaths } from "../../suite/config/suite-paths.ts";
import { openSource } from "../../suite/pack/open-source.ts";
import { defineCommand } from "../cli/command.ts";
import { modelOptions } from "../cli/model-options.ts";
import { beStdioServer, checkServerName } from "../stdio/stdio-server.ts";
import { print, printJson, warn } from "../terminal/terminal.ts";

const percent = (rate: number): string => `${(Math.floor(rate * 1000) / 10).toFixed(1)}%`;

export default defineCommand({
  options: (yargs) =>
    modelOptions(yargs)
      .positional("suite", { type: "string", demandOption: true, describe: "A suite's folder, a pack or starter" })
      .option("server", { type: "string", array: true, nargs: 1, describe: "Only this server; repeatable" })
      .option("model", { type: "string", describe: "Writes what is missing. Without it, simulators are only measured" })
      .option("threshold", { type: "number", default: 0.9, describe: "The accuracy and similarity needed for use" })
      .option("repairs", { type: "number", default: 3, describe: "How often the model may mend a simulator" })
      .option("force", { type: "boolean", describe: "Replace what exists" })
      .option("populate", { type: "boolean", describe: "Generate context trees from their schemas instead" })
      .option("seed", { type: "string", default: "1", describe: "For --populate" })
      .option("serve", { type: "boolean", describe: "Be a stdio server that answers from one simulator instead" })
      .option("state", { type: "string", describe: "For --serve: keep the changing state in this file" })
      .option("json", { type: "boolean", describe: "Print a JSON Line for each simulator measured" })
      .conflicts("serve", ["populate", "model"])
      .implies("state", "serve")
      .example("$0 simulate my-suite --server crm --model gpt-5", "")
      .example("$0 simulate starter", ""),

  async run(options) {
    const { threshold, repairs, force, seed, model: id } = options;
    if (!(threshold >= 0 && threshold <= 1)) throw new RepriseError("usage", "--threshold must be from 0 to 1.");
    wholeNumber("--repairs", repairs, 0);
    const servers = options.server?.map(checkServerName);
    const source = await openSource(options.suite);
    try {
      // A simulated account comes before its config and tasks, so only measuring needs a whole suite.
      const { simulators } = suitePaths(source.path);
      if (options.serve) return await serve(simulators, servers, options.state);
      if (!source.writable && (id !== undefined || options.populate))
        throw new RepriseError("usage", `${options.suite} cannot change. Make a copy with "reprise unpack" first.`);
      const work = (model?: Model): Promise<number> =>
        options.populate
          ? populateAll(simulators, servers, { seed, model, force })
          : measureAll(source.path, { servers, model, force, threshold, repairs, save: source.writable }, options.json);
      if (id === undefined) return await work();
      return await (await import("../cli/with-models.ts")).withModels(options, (open) => work(open(id)));
    } finally {
      source.close();
    }
  },
});

async function serve(folder: string, servers: string[] | undefined, stateFile: string | undefined): Promise<number> {
  const [server, ...others] = servers ?? [];
  if (server === undefined || others.length > 0) throw new RepriseError("usage", "--serve needs one --server.");
  const { simulatedServer } = await import("../../engine/simulator/simulated-server.ts");
  await beStdioServer(simulatedServer(server, simulatorPaths(folder, server), stateFile));
  return EXIT.done;
}

async function populateAll(
  folder: string,
  named: string[] | undefined,
  options: { seed: string; model?: Model; force?: boolean },
): Promise<number> {
  const { populate } = await import("../../authoring/simulate/populate.ts");
  const servers = named ?? serversWith(folder, "schema.yaml");
  if (servers.length === 0) throw new RepriseError("usage", `${folder} holds no SERVER.schema.yaml.`);
  for (const server of servers) {
    const paths = simulatorPaths(folder, server);
    warn(`Wrote ${await populate(paths, options)} records to ${paths.state}.`);
  }
  return EXIT.done;
}

async function measureAll(dir: string, options: SuiteOptions, json: boolean | undefined): Promise<number> {
  const { simulateSuite } = await import("../../authoring/simulate/simulate-suite.ts");
  const onDraft: SuiteOptions["onDraft"] = (server, draft, { exact, exchanges }) =>
    warn(`${server}: draft ${draft} matches ${percent(exact)} of the ${exchanges} calls that it learns from.`);
  const rows = [["server", "held out", "accuracy", "F1", "exact", "similarity", "used"]];
  let allUsed = true;
  for await (const [server, measured] of simulateSuite(dir, { ...options, onDraft })) {
    const used = "fidelity" in measured && isFaithfulEnough(measured.fidelity);
    allUsed &&= used;
    if ("problem" in measured) {
      warn(`${server}: ${measured.problem}`);
      continue;
    }
    const { exchanges, accuracy, f1, exact, similarity } = measured.fidelity;
    if (measured.fault) warn(`${server}: the simulator left calls unanswered, the first because: ${measured.fault}.`);
    if (json) await printJson({ server, ...measured.fidelity, used });
    else
      rows.push([
        plain(server),
        String(exchanges),
        ...[accuracy, f1, exact, similarity].map(percent),
        used ? "yes" : "no",
      ]);
  }
  if (rows.length > 1) for (const line of columns(rows)) await print(line);
  return allUsed ? EXIT.done : EXIT.failed;
}
