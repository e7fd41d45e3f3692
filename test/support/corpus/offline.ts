import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openStage } from "../../../src/stage/open-stage.ts";
import { play } from "../../starter/play.ts";
import { scratch } from "../paths.ts";
import { seedWorld, serversOf } from "./seed.ts";

/** Makes scored runs again as `reprise run` does offline: in replay mode, with fresh local servers and a fresh sandbox. */
export async function verdictsOffline(world, runs) {
  const [suite, home] = [scratch(), scratch()];
  mkdirSync(join(suite, "world"));
  seedWorld(world, join(suite, "world"), home);
  const servers = serversOf(world, "${workdir}", home);
  const config = { servers, sandbox: { copy: "world", local: Object.keys(servers) } };
  writeFileSync(join(suite, "reprise.yaml"), JSON.stringify(config));
  const stage = await openStage({ source: suite, mode: "replay" });
  const verdicts = [];
  try {
    for (const { task, script, log } of runs) {
      const take = await stage.openTake({ task: { ...task, reference_take: undefined } });
      const route = { calls: script.steps, answer: log.take.answer };
      verdicts.push((await play(take, route, { listTools: true })).verdict);
    }
  } finally {
    await stage.close();
  }
  return verdicts;
}
