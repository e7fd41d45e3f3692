// Record and replay over stdio against the least that Node can do. Every call differs, so no cache is hit.
import { statSync } from "node:fs";
import { readCassette } from "../../src/cassette/cassette-reader.ts";
import { BIN } from "../support/paths.ts";
import { newCassette } from "../support/sessions.ts";
import { callLine, PEERS, report, roundTrips, startUps } from "./timing.ts";

const server = [process.execPath, PEERS, "respond"];
let cassette;

for (const [label, bytes] of [
  ["small", 0],
  ["2 KB", 2048],
]) {
  cassette = newCassette();
  const lines = Array.from({ length: 10_000 }, (_, n) => callLine(n, bytes));
  const committing = () => [PEERS, "--commit", newCassette()];
  const relays = [
    [PEERS, "relay", ...server],
    [BIN, "record", cassette, "--", ...server],
    [...committing(), "relay", ...server],
  ];
  const [relay, record, durableRelay] = await roundTrips(relays, lines);
  report(`record over a bare pipe relay, ${label}`, record, relay);
  report("  the floor: that relay with one SQLite commit per answer", durableRelay, relay);
  report("  record over its floor", record, durableRelay);
  const replays = [
    [PEERS, "respond"],
    [BIN, "replay", cassette],
    [BIN, "replay", cassette, "--log", newCassette()],
    [...committing(), "respond"],
  ];
  const [responder, replay, logged, durableResponder] = await roundTrips(replays, lines);
  report(`replay over a bare responder, ${label}`, replay, responder);
  report(`replay with a log over a bare responder, ${label}`, logged, responder);
  report("  the floor: that responder with one SQLite commit per answer", durableResponder, responder);
  report("  replay with a log over its floor", logged, durableResponder);
  const raw = readCassette(cassette, (reader) =>
    [...reader.rows({ id: 1 })].reduce((sum, row) => sum + row.bytes.length + 1, 0),
  );
  report(`cassette over its raw messages, ${label}`, statSync(cassette).size / 1024, raw / 1024, "kB");
}

const [bare, replay] = await startUps([undefined, [BIN, "replay", cassette]], callLine(1, 2048), 25);
report("replay, start to first answer, over bare node", replay.time, bare.time, "ms");
