// Whether replay stays linear as a take grows.
import { writeCassette } from "../../src/cassette/cassette-writer.ts";
import { BIN } from "../support/paths.ts";
import { newCassette } from "../support/sessions.ts";
import { callLine, peer, report } from "./timing.ts";

function cassetteOf(count: number, lineOf: (n: number) => string) {
  const path = newCassette();
  writeCassette(path, (cassette) => {
    const take = cassette.startTake({ origin: "record" });
    const connection = cassette.openConnection({ take: take.id, server: "default" });
    const place = { take: take.id, connection: connection.id };
    for (let start = 0; start < count; start += 5000) {
      cassette.transaction(() => {
        for (let n = start; n < Math.min(count, start + 5000); n++) {
          const exchange = cassette.append({
            ...place,
            kind: "request",
            exchange: 0,
            bytes: Buffer.from(lineOf(n).trim()),
          });
          const bytes = Buffer.from(
            `{"jsonrpc":"2.0","id":${n},"result":{"content":[{"type":"text","text":"${"answer ".repeat(280)}"}]}}`,
          );
          cassette.append({ ...place, kind: "answer", exchange, bytes, served: "live" });
        }
      });
    }
    cassette.closeConnection(connection);
  });
  return path;
}

const patterns = {
  "calls in one take": (n) => callLine(n, 0),
  "writes in one history": (n) => (n % 2 ? callLine(0, 0) : callLine(n, 0, "set_text")),
};
for (const [label, lineOf] of Object.entries(patterns)) {
  const totals = [];
  for (const count of [5000, 50_000]) {
    const replay = peer([BIN, "replay", cassetteOf(count, lineOf), "--log", newCassette()]);
    let total = 0;
    for (let n = 0; n < count; n++) total += (await replay.ask(lineOf(n))) * Math.sign(n);
    totals.push(total / 1000);
    await replay.close();
  }
  report(`ten times the ${label}`, totals[1], totals[0], "ms");
}
