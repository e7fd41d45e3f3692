import { didYouMean } from "../../base/document/likely.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { CassetteReader } from "../../cassette/cassette-reader.ts";
import { serversWith } from "../../engine/simulator/simulator-files.ts";
import { loadSuite } from "../../suite/suite.ts";
import type { Figures } from "./fidelity.ts";
import { type Measured, type SimulateOptions, simulateServer } from "./simulate-server.ts";

export interface SuiteOptions extends Omit<SimulateOptions, "onDraft"> {
  /** The default is every recorded server if there is a model, and otherwise those that have a simulator. */
  servers?: readonly string[];
  onDraft?(server: string, draft: number, figures: Figures): void;
}

export async function* simulateSuite(dir: string, options: SuiteOptions): AsyncGenerator<[string, Measured]> {
  const suite = await loadSuite(dir);
  const cassette = CassetteReader.open(suite.paths.cassette);
  try {
    const recorded = cassette.servers();
    // A server's name becomes a file's, and a cassette from elsewhere may hold any.
    const nameable = recorded.filter((server) => !/[./\\]/.test(server));
    const servers = options.servers ?? (options.model ? nameable : serversWith(suite.paths.simulators, "js"));
    const unknown = options.servers?.find((server) => !nameable.includes(server));
    if (unknown !== undefined) {
      const hint = didYouMean(unknown, nameable) || ` It has: ${recorded.join(", ")}.`;
      throw new RepriseError("server-missing", `${cassette.path} has no server "${unknown}".${hint}`);
    }
    if (servers.length === 0)
      throw new RepriseError("usage", `${suite.paths.dir} has no simulator to measure. Give --model to write them.`);
    for (const server of servers) {
      const onDraft = options.onDraft?.bind(undefined, server);
      yield [server, await simulateServer(suite, cassette, server, { ...options, onDraft })];
    }
  } finally {
    cassette.close();
  }
}
