import { afterAll, describe, test } from "vitest";
import { listen } from "../../fixtures/sdk-server/listen.js";
import { recordAndReplay, serverOn } from "../../support/behaviour.ts";

const remote = await listen();
afterAll(remote.close);

// Each face and each upstream once. The end-to-end suite runs every pair.
describe.each(["legacy", "modern"])("a %s client", (era) => {
  test.each([
    ["stdio", "http"],
    ["http", "stdio"],
    ["sse", "ws"],
    ["ws", "sse"],
  ])("on %s records a server on %s, which then replays", (face, upstream) =>
    recordAndReplay({ era, face, servers: { sdk: serverOn(remote, upstream) }, route: "sdk" }),
  );

  test("records and replays through the all-servers endpoint", () => {
    const servers = { sdk: serverOn(remote, "http"), twin: serverOn(remote, "ws") };
    return recordAndReplay({ era, face: "http", servers, prefix: "sdk__" });
  });
});
