import { afterAll, describe, test } from "vitest";
import { listen } from "../fixtures/sdk-server/listen.js";
import { TRANSPORTS } from "../support/any-face.ts";
import { recordAndReplay, serverOn } from "../support/behaviour.ts";

const remote = await listen();
afterAll(remote.close);

describe.each(["legacy", "modern"])("a %s client", (era) => {
  describe.each(TRANSPORTS)("on %s", (face) => {
    test.each(TRANSPORTS)("records a server on %s, which then replays", (upstream) =>
      recordAndReplay({ era, face, servers: { sdk: serverOn(remote, upstream) }, route: "sdk" }),
    );

    test("records and replays through the all-servers endpoint", () => {
      const servers = { sdk: serverOn(remote, "http"), twin: serverOn(remote, "ws") };
      return recordAndReplay({ era, face, servers, prefix: "sdk__" });
    });
  });
});
