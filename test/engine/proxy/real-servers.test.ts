import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { shownCalls } from "../../support/cli.ts";
import { FILESYSTEM_SERVER, scratch } from "../../support/paths.ts";
import { RawClient } from "../../support/raw-client.ts";
import { sdkClient } from "../../support/sdk-client.ts";

test("the SDK's client records the filesystem server and replays it with the files gone", async () => {
  const [files, cassette, log] = [scratch(), join(scratch(), "fs.cassette"), join(scratch(), "log.cassette")];
  const path = join(files, "a.txt");
  writeFileSync(path, "old");
  const read = async (client) =>
    (await client.callTool({ name: "read_text_file", arguments: { path } })).content[0].text;
  const write = (client, content) => client.callTool({ name: "write_file", arguments: { path, content } });

  const live = await sdkClient(["record", cassette, "--", process.execPath, FILESYSTEM_SERVER, files]);
  expect([await read(live), (await write(live, "new")).isError, await read(live)]).toEqual(["old", undefined, "new"]);
  await live.close();
  expect(readFileSync(path, "utf8")).toBe("new");
  rmSync(files, { recursive: true });

  const same = await sdkClient(["replay", cassette, "--log", log]);
  expect([await read(same), await read(same)]).toEqual(["old", "old"]);
  await write(same, "new");
  expect(await read(same)).toBe("new");
  await same.close();
  const reworded = await sdkClient(["replay", cassette, "--log", log]);
  await write(reworded, "my own words");
  expect(await read(reworded)).toBe("my own words");
  await reworded.close();

  const served = readCassette(log, (reader) =>
    [...reader.takes()].map((take) =>
      [...reader.exchanges(take)].filter(({ tool }) => tool).map(({ served }) => served),
    ),
  );
  expect(served).toEqual([
    ["exact", "exact", "exact", "exact"],
    ["approximate", "approximate"],
  ]);
});

test("the filesystem server works in its client's roots, so no answer is faithful for a client with others", async () => {
  const [files, cassette, log] = [scratch(), join(scratch(), "fs.cassette"), join(scratch(), "log.cassette")];
  const listFolders = async (args, roots) => {
    const client = RawClient.reprise(args);
    const hello = { capabilities: { roots: {} }, clientInfo: { name: "raw", version: "1" } };
    await client.request("initialize", { protocolVersion: "2025-11-25", ...hello });
    client.send({ method: "notifications/initialized" });
    const { message } = await client.next(({ method }) => method === "roots/list");
    client.send({ id: message.id, result: { roots } });
    await client.request("tools/list");
    await client.call("list_allowed_directories");
    await client.close();
  };
  const uri = `file://${files}`;
  await listFolders(["record", cassette, "--", process.execPath, FILESYSTEM_SERVER, files], [{ uri }]);
  for (const roots of [[{ uri, name: "renamed" }], [], [{ uri: `file://${scratch()}` }]])
    await listFolders(["replay", cassette, "--log", log], roots);
  expect(await shownCalls(log)).toMatchObject([
    { served: "exact" },
    { served: "exact" },
    { served: "approximate", reasons: ["reply"] },
  ]);
});
