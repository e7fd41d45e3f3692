/** Replay against the real filesystem and memory servers, on the same calls of seeded random agents. */
import { statSync } from "node:fs";
import { columns } from "../../src/base/plain-text.ts";
import { differential } from "../support/differential.ts";
import { filesystemScenario, memoryScenario } from "../support/random-agents.ts";

const RULES = {
  "fs.read_text_file": { paths: ["path"] },
  "fs.list_directory": { paths: ["path"] },
  "fs.read_file": { same_as: "read_text_file" },
  "fs.write_file": { commutes: true },
};
const WORLDS = [
  { label: "50 files", scenario: filesystemScenario(50) },
  { label: "50 files, rules", scenario: filesystemScenario(50, RULES) },
  { label: "50 entities", scenario: memoryScenario(50) },
];
const AGENTS = [
  { kind: "readers", agents: 12, calls: 150, strayShare: 0, seed: 1000 },
  { kind: "strays", agents: 20, calls: 250, strayShare: 0.7, seed: 2000 },
];

const percent = (part: number, whole: number) => `${((100 * part) / whole).toFixed(1)}%`;
const rows = [["world", "agents", "cassette", "calls", "compared", "faithful", "lies", "cache answers", "cache wrong"]];
const lies = [];
for (const { label, scenario } of WORLDS) {
  const started = performance.now();
  const { suite, widening, compare, close } = await differential(scenario);
  const [seconds, size] = [(performance.now() - started) / 1000, statSync(suite.cassette).size / 2 ** 20];
  console.log(
    `${label}: widen sent ${widening.sent} requests in ${seconds.toFixed(0)} s; the cassette has ${size.toFixed(1)} MiB`,
  );
  for (const { kind, ...agents } of AGENTS) {
    for (const [when, tally] of Object.entries(await compare(agents))) {
      const { calls, faithful, served, cacheHits, cacheWrong } = tally;
      lies.push(...tally.lies);
      const figures = [
        calls,
        calls - (served.ended ?? 0),
        percent(faithful, calls),
        tally.lies.length,
        percent(cacheHits, calls),
        percent(cacheWrong, calls),
      ];
      rows.push([label, kind, `${when} widen`, ...figures.map(String)]);
    }
  }
  close();
}
console.log(columns(rows).join("\n"));
for (const lie of lies.slice(0, 20)) console.error(JSON.stringify(lie));
process.exitCode = lies.length > 0 ? 1 : 0;
