import { writeCassette } from "../../../src/cassette/cassette-writer.ts";
import { madeUpTake } from "../../support/made-up-cassette.ts";

/** Adds a take of one call to a log, closed so that `takes` may drop it. */
export function addEndedTake(log: string, name: string, tool = "get") {
  writeCassette(log, (file) => {
    const { take } = madeUpTake(file, { name }).call(tool, {}, "1");
    for (const connection of file.connections(take)) file.closeConnection(connection);
    file.endTake(take, {});
  });
}
