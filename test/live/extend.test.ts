import { expect, test } from "vitest";
import { CassetteWriter } from "../../src/cassette/cassette-writer.ts";
import { lookupOf } from "../../src/cassette/lookup.ts";
import { Extender } from "../../src/live/extend.ts";
import { Library } from "../../src/replay/library.ts";
import { rulesOf } from "../../src/suite/config/config.ts";
import { FS, makeSuite, recordTake, replayAgent, replayed, type Step, takesOf } from "../support/live-suite.ts";
import { notesSuite, toolsIn } from "../support/notes-suite.ts";

const put = (server: string, id: string, value: string): Step => [`${server}.put_note`, { id, value }];
const get = (server: string, id: string): Step => [`${server}.get_note`, { id }];

/** Runs each list of steps as one take, all at once, in extend mode. */
async function extended({ cassette: path, config }, ...takes: Step[][]) {
  const cassette = CassetteWriter.open(path);
  const library = new Library(lookupOf(cassette), rulesOf(config));
  const extender = new Extender({ cassette, library, config });
  const run = async (steps: Step[]) => {
    const { fallback, close } = extender.forTake();
    const agent = replayAgent(library, { fallback });
    const said = [];
    try {
      for (const step of steps) {
        const { served, text } = await agent.call(...step);
        said.push(served === "miss" ? served : `${served}: ${text}`);
      }
    } finally {
      await agent.close();
      await close();
    }
    return said;
  };
  return (await Promise.all(takes.map(run)).finally(() => cassette.close())).flat();
}

test("a miss goes live after the take's writes, and replays exactly from then on", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [put("own", "a", "one")]);
  suite.forget();
  const steps = [put("own", "a", "one"), get("own", "a"), get("own", "a"), put("own", "a", "two"), get("own", "a")];
  expect(await extended(suite, steps)).toEqual([
    "exact: Saved a",
    "live: one",
    "exact: one",
    "live: Saved a",
    "live: two",
  ]);
  expect(suite.reached("own")).toHaveLength(4);
  expect(await replayed(suite, steps)).toEqual([
    "exact: Saved a",
    "exact: one",
    "exact: one",
    "exact: Saved a",
    "exact: two",
  ]);
  expect(await replayed(suite, [get("own", "a")])).toEqual(["miss"]);
});

test("nothing starts while the cassette has every answer", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [get("own", "a")]);
  expect(await extended(suite, [get("own", "a")])).toEqual(["exact: alpha"]);
  expect(takesOf(suite.cassette)).toHaveLength(1);
});

test("takes that run at once each get their own sandbox", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [get("own", "a")]);
  const said = await extended(
    suite,
    ...["one", "two", "three"].map((value) => [put("own", "a", value), get("own", "a")]),
  );
  expect(said.filter((_, index) => index % 2)).toEqual(["live: one", "live: two", "live: three"]);
});

test("a server that nothing resets gets no write, no unknown tool and no read by name alone", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [get("shared", "x")]);
  suite.forget();
  const steps: Step[] = [put("shared", "x", "no"), ["shared.get_and_count"], ["shared.read_size"], get("shared", "y")];
  expect(await extended(suite, steps)).toEqual(["miss", "miss", "miss", "live: why"]);
  expect(toolsIn(suite.reached("shared"))).toEqual(["get_note"]);
});

test("such a server does not show the recorded take's write to an agent that has not made it", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [put("shared", "z", "zed"), get("shared", "z")]);
  expect(await extended(suite, [["shared.list_notes"]])).toEqual(["miss"]);
  expect((await replayed(suite, [put("shared", "z", "zed"), ["shared.list_notes"]]))[1]).toMatch(/^exact: .*"z"/);
});

test("a server that was never recorded is met live, and the agent sees its own folder in the answers", async () => {
  const suite = await makeSuite({ servers: { fs: FS }, sandbox: { copy: "world" } }, { "world/a.txt": "text" });
  const steps: Step[] = [["fs.search_files", { path: "${workdir}", pattern: "*" }]];
  expect(await extended(suite, steps)).toEqual(["live: /sandbox/a.txt"]);
  expect(await replayed(suite, steps)).toEqual(["exact: /sandbox/a.txt"]);
});

test("a failed setup reaches the agent's log as a failure, not as a miss", async () => {
  const suite = await notesSuite();
  await recordTake(suite, [get("own", "a")]);
  const config = { ...suite.config, sandbox: { copy: "world", setup: [process.execPath, "-e", "process.exit(3)"] } };
  await expect(extended({ ...suite, config }, [get("own", "b")])).rejects.toThrow(/setup .* exited with code 3/);
});
