import { expect, test } from "vitest";
import { CassetteWriter } from "../../src/cassette/cassette-writer.ts";
import { lookupOf } from "../../src/cassette/lookup.ts";
import { requestBytes } from "../../src/mcp/wire/message.ts";

test("a writer's shelf still finds everything after the index is brought up to date", () => {
  const cassette = CassetteWriter.inMemory();
  const take = cassette.startTake({ origin: "record" }).id;
  const connection = cassette.openConnection({ take, server: "s" }).id;
  const call = (name) => {
    const bytes = requestBytes("1", "tools/call", { name });
    return cassette.append({ take, connection, kind: "request", exchange: 0, bytes });
  };
  const old = call("old");
  cassette.postings.save();
  const added = call("added");
  const shelf = lookupOf(cassette);
  cassette.postings.save();
  const found = ["old", "added"].map((tool) => shelf.inLane("s", "tools/call", tool).get(take));
  cassette.close();
  expect(found).toEqual([[old], [added]]);
});
