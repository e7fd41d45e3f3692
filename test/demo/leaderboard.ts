import { join } from "node:path";
import { reprise } from "../support/cli.ts";
import { ROOT, scratch } from "../support/paths.ts";

const scripted = (flaw) => [
  "--name",
  `${flaw} (scripted)`,
  "--agent",
  `node ${JSON.stringify(join(ROOT, "test/starter/scripted-agent.js"))} ${flaw}`,
];

/** Runs the starter suite offline for its references and two flawed agents, and returns the report's first table. */
export async function leaderboard() {
  const runs = [];
  for (const agent of [["--name", "reference (scripted)", "--reference"], scripted("careless"), scripted("hasty")]) {
    runs.push(join(scratch(), "run"));
    const { code, stderr } = await reprise(["run", "starter", ...agent, "--out", runs.at(-1)]);
    if (code !== 0) throw new Error(stderr);
  }
  const { code, stdout, stderr } = await reprise(["report", ...runs]);
  if (code !== 0) throw new Error(stderr);
  return stdout.slice(0, stdout.indexOf("\n\n"));
}
