import { expect, test } from "vitest";
import { writeCassette } from "../../../src/cassette/cassette-writer.ts";
import { shownCalls } from "../../support/cli.ts";
import { madeUpTake } from "../../support/made-up-cassette.ts";
import { newCassette, recorder, replayer } from "../../support/sessions.ts";

test("a password argument reaches the server but no file, is named at the end, and replays", async () => {
  const [cassette, log, args] = [newCassette(), newCassette(), { user: "me", password: "hunter2-of-mine" }];
  const live = await recorder(cassette);
  expect(await live.text("echo", args)).toContain(args.password);
  await live.close();
  expect(live.stderr).toContain("Stored as placeholders: password.");
  const replay = await replayer(cassette, ["--log", log]);
  await replay.call("echo", args);
  await replay.close();
  const calls = [...(await shownCalls(cassette)), ...(await shownCalls(log))];
  expect(calls.map(({ served, redacted }) => [served, redacted])).toEqual([
    ["live", true],
    ["exact", true],
  ]);
  expect(JSON.stringify(calls)).not.toContain(args.password);
});

test("a cassette that hid other values than are hidden now still replays", async () => {
  const env = { JIRA_PROJECT_KEY: "INFRASTRUCTURE", MYSQL_PWD: "tiger-river-4711", API_TOKEN: "tok-5f1e9b7c3a11" };
  const [cassette, log] = [newCassette(), newCassette()];
  const calls = [
    [{ key: "${secret:JIRA_PROJECT_KEY}-12" }, { key: "INFRASTRUCTURE-12" }],
    [{ password: "hunter2-of-mine" }, { password: "hunter2-of-mine" }],
    [
      { key: "${secret:JIRA_PROJECT_KEY}", db: env.MYSQL_PWD, auth: "${secret:API_TOKEN}" },
      { key: "INFRASTRUCTURE", db: env.MYSQL_PWD, auth: env.API_TOKEN },
    ],
  ];
  writeCassette(cassette, (writer) => {
    const take = madeUpTake(writer);
    for (const [stored] of calls) take.call("get", stored, "found");
  });
  const client = await replayer(cassette, ["--log", log], env);
  for (const [, sent] of [...calls, [{}, { password: "another-of-mine" }]]) await client.call("get", sent);
  await client.close();
  const logged = await shownCalls(log);
  expect(logged.map(({ served }) => served)).toEqual(["exact", "exact", "exact", "miss"]);
  expect(JSON.stringify(logged)).not.toMatch(/of-mine|tiger|tok-5/);
});
