import { expect, test } from "vitest";
import { widen } from "../../src/live/widen.ts";
import { FS, liveAgent, makeSuite, recordTake, replayed, type Step } from "../support/live-suite.ts";
import { notesSuite } from "../support/notes-suite.ts";

const get = (server: string, id: string): Step => [`${server}.get_note`, { id }];
const put = (server: string, id: string, value: string): Step => [`${server}.put_note`, { id, value }];

test("takes of one sandbox pool the answers of a server that it does not reset only until one writes there", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [get("shared", "y")], { name: "before" });
  await recordTake(suite, [put("own", "a", "new"), put("shared", "z", "zed"), get("shared", "z")], { name: "writer" });
  await recordTake(suite, [get("shared", "z"), get("own", "b")], { name: "after" });
  await recordTake(suite, [["shared.list_notes"]], { name: "last" });

  const reads = [get("shared", "y"), get("shared", "z"), get("own", "b")];
  const served = async (from: string) => (await replayed(suite, reads, { from })).map((said) => said.split(":")[0]);
  expect(await served("before")).toEqual(["exact", "approximate", "exact"]);
  expect(await served("writer")).toEqual(["exact", "approximate", "exact"]);
  expect(await served("last")).toEqual(["approximate", "exact", "exact"]);
  await widen({ ...suite, takes: ["last"] });
  expect(await served("after")).toEqual(["exact", "exact", "exact"]);
  expect(await served("writer")).toEqual(["exact", "approximate", "exact"]);
});

test("under a paths rule, the filesystem server's writes are acknowledged as they are live", async () => {
  const paths = ["path", "source", "destination"];
  const suite = await makeSuite({
    servers: { fs: FS },
    tools: { "fs.write_file": { paths }, "fs.move_file": { paths } },
  });
  const steps = (first: string, second: string): Step[] => [
    ["fs.write_file", { path: `${first}a.txt`, content: "text" }],
    ["fs.move_file", { source: `${second}a.txt`, destination: `${first}b.txt` }],
  ];
  await recordTake(suite, steps("${workdir}/", ""));
  const [live, said] = [await liveAgent(suite), []];
  for (const step of steps("./", "${workdir}/")) said.push((await live.call(...step)).text);
  await live.close();
  expect(await replayed(suite, steps("./", "${workdir}/"))).toEqual(
    said.map((text) => `equivalent: ${text.replaceAll(live.workdir, "/sandbox")}`),
  );
});
