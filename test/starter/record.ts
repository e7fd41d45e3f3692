// Records cassettes/starter/suite.cassette afresh from the real servers. It needs git and test/e2e's packages.
//   npx tsx test/starter/record.ts
import { readFileSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { simulateSuite } from "../../src/authoring/simulate/simulate-suite.ts";
import { writeAtomically } from "../../src/base/files/write-atomically.ts";
import { CassetteReader } from "../../src/cassette/cassette-reader.ts";
import { widen } from "../../src/live/widen.ts";
import { loadSuite } from "../../src/suite/suite.ts";
import { ROOT } from "../support/paths.ts";
import { play } from "./play.ts";
import { liveStarter, recordTask, STARTER } from "./recording.ts";
import { ROUTES } from "./routes.js";
import { closerLooksAt, tourOf } from "./tour.ts";

const MAX_BYTES = 5_000_000;

const { suite, stage } = await liveStarter();
const surprises = [];
try {
  await play(await stage.openTake({ name: "tour" }), tourOf(join(suite, "world")), { listTools: true });
  await play(await stage.openTake({ name: "closer-looks" }), closerLooksAt(join(suite, "world")));
  for (const taskId of Object.keys(ROUTES)) {
    console.error(`recording ${taskId}`);
    surprises.push(...(await recordTask(stage, taskId)));
  }
} finally {
  await stage.close();
}
if (surprises.length > 0) throw new Error(surprises.join("\n"));

const { paths, config, tasks } = await loadSuite(suite);
console.error("widening");
// Git's answers after a commit would take the cassette past its limit, and that task's own routes look around there.
const takes = ["tour", ...Object.keys(ROUTES).filter((taskId) => taskId !== "commit-shipping")];
const widened = await widen({ cassette: paths.cassette, config, tasks, takes, near: true });
if (widened.stopped || widened.skipped.length > 0) throw new Error(`Not fully widened: ${JSON.stringify(widened)}`);

const compact = join(suite, "compact.cassette");
const database = new Database(paths.cassette, { readonly: true });
database.prepare("VACUUM INTO ?").run(compact);
database.close();

const cassette = CassetteReader.open(compact);
for (const take of cassette.takes()) {
  const text = JSON.stringify(take) + [...cassette.rows(take)].map(({ bytes }) => bytes).join();
  const local = [ROOT, `${homedir()}/`, `${tmpdir()}/`].find((folder) => text.includes(folder));
  if (local) throw new Error(`Take ${take.name} names ${local}, a folder of this machine.`);
}
cassette.close();

const bytes = readFileSync(compact);
if (bytes.length >= MAX_BYTES) throw new Error(`The cassette has ${bytes.length} bytes; the limit is ${MAX_BYTES}.`);
const target = join(STARTER, "suite.cassette");
for (const ending of ["-wal", "-shm"]) rmSync(target + ending, { force: true });
writeAtomically(target, bytes);
console.error(`${bytes.length} bytes, with ${widened.recorded} answers from widening`);

// A measurement names its world, and the simulator is used in no other.
for await (const [server, measured] of simulateSuite(STARTER, { threshold: 0.9, repairs: 0, save: true }))
  console.error(`simulator of ${server}: ${JSON.stringify(measured)}`);
