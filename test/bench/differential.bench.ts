/** Replay against real servers, on the same calls of seeded random agents. Arguments name the worlds to run. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { columns } from "../../src/base/plain-text.ts";
import { pythonEnvironment } from "../e2e/python.ts";
import { differential } from "../support/differential.ts";
import { agentOver } from "../support/live-suite.ts";
import { ROOT } from "../support/paths.ts";
import { filesystemScenario, memoryScenario } from "../support/random-agents.ts";
import { gitScenario, sqlScenario, trackerScenario } from "../support/stateful-agents.ts";
import { trackerDial } from "../support/tracker-replay.ts";

const RULES = {
  "fs.read_text_file": { paths: ["path"] },
  "fs.list_directory": { paths: ["path"] },
  "fs.read_file": { same_as: "read_text_file" },
  "fs.write_file": { commutes: true },
};
const sqliteServer = () => pythonEnvironment(join(ROOT, "test/e2e/requirements-sqlite.txt"));
/** The tracker's live side runs in this process, which lets a thousand agents each have a fresh one. */
const ownTracker = () => {
  const dial = trackerDial();
  return agentOver(() => dial, "");
};
const WORLDS = {
  files: { scenario: () => filesystemScenario(50), agents: 12, calls: 200 },
  rules: { scenario: () => filesystemScenario(50, RULES), agents: 12, calls: 200 },
  memory: { scenario: () => memoryScenario(50), agents: 12, calls: 400 },
  sql: { scenario: async () => sqlScenario(await sqliteServer()), agents: 5, calls: 600, near: true },
  git: { scenario: gitScenario, agents: 5, calls: 150, near: true },
  tracker: { scenario: trackerScenario, agents: 800, calls: 60, live: ownTracker },
};

const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(1)}%`;
const rows = [["world", "agents", "cassette", "calls", "faithful", "lies", "evidence", "of it wrong", "cache wrong"]];
const [lies, misleading] = [[], []];
let total = 0;
for (const label of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WORLDS)) {
  const { scenario, agents, calls, ...options } = WORLDS[label];
  const { suite, widening, compare, close } = await differential(await scenario(), options);
  const size = (statSync(suite.cassette).size / 2 ** 20).toFixed(1);
  console.log(`${label}: widen sent ${widening.sent} requests; the cassette has ${size} MiB`);
  for (const [kind, strayShare, seed] of [
    ["readers", 0, 1000],
    ["strays", 0.7, 2000],
  ] as const) {
    const tallies = await compare({ agents, before: Math.ceil(agents / 4), calls, strayShare, seed });
    for (const [when, tally] of Object.entries(tallies)) {
      total += tally.calls;
      lies.push(...tally.lies);
      misleading.push(...tally.misleading);
      const faithful = percent(tally.faithful, tally.calls);
      const figures = [
        tally.calls,
        faithful,
        tally.lies.length,
        tally.evidence,
        tally.misleading.length,
        percent(tally.cacheWrong, tally.calls),
      ];
      rows.push([label, kind, `${when} widen`, ...figures.map(String)]);
    }
  }
  close();
}
console.log(`${columns(rows).join("\n")}\n${lies.length} lies in ${total} calls`);
for (const found of [...lies.slice(0, 10), ...misleading.slice(0, 10)]) console.error(JSON.stringify(found));
process.exitCode = lies.length > 0 ? 1 : 0;
