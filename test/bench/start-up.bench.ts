// Whether replay's start-up, memory and round trip stay flat up to ten million exchanges. It needs 4 GB of scratch space.
import { rmSync, statSync } from "node:fs";
import { BIN } from "../support/paths.ts";
import { bulkCassette, checkBulkIndex, smallCall } from "./bulk-cassette.ts";
import { report, roundTrips, startUps } from "./timing.ts";

const SMALL = 10_000;
const LARGE = Number(process.env.EXCHANGES ?? 10_000_000);

checkBulkIndex();
const cassettes = [SMALL, LARGE].map((count) => bulkCassette(count));
try {
  const replays = cassettes.map((path) => [BIN, "replay", path]);
  const label = `at ${LARGE.toLocaleString("en")} exchanges over ${SMALL.toLocaleString("en")}`;
  console.log(`The large cassette has ${(statSync(cassettes[1]).size / 2 ** 20).toFixed(0)} MB.`);
  const [small, large] = await startUps(replays, smallCall(50));
  report(`start to first answer ${label}`, large.time, small.time, "ms");
  report(`peak memory ${label}`, large.peak, small.peak, "MB");
  // The calls are spread over the whole of each cassette.
  const spread = (count: number) => Array.from({ length: 5000 }, (_, n) => smallCall((n * 7919 * 251) % count));
  const [near, far] = await roundTrips(replays, spread(SMALL), spread(LARGE));
  report(`a call ${label}`, far, near);
} finally {
  for (const path of cassettes) rmSync(path);
}
