import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reprise } from "../../support/cli.ts";
import { ROOT } from "../../support/paths.ts";

const COMMANDS = readdirSync(join(ROOT, "src/apps/commands")).map((file) => file.replace(".ts", ""));

test("the help lists exactly the commands that exist", async () => {
  const { code, stdout } = await reprise(["--help"]);
  const listed = stdout.slice(0, stdout.indexOf("Options:")).matchAll(/^ {2}reprise (\w+)/gm);
  expect([code, Array.from(listed, ([, name]) => name).sort()]).toEqual([0, COMMANDS.toSorted()]);
});

test.concurrent.for(COMMANDS)("%s has help with an example", async (command, { expect }) => {
  const { code, stdout } = await reprise([command, "--help"]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(new RegExp(`Examples:\\n {2}.*reprise ${command}`))]);
});

test.each([
  [["recrod"], "Did you mean record?"],
  [[], "Name a command"],
  [["replay"], "reprise replay --help"],
  [["replay", "a.cassette", "--strcit"], "Unknown argument: strcit"],
  [["replay", "a.cassette", "--log"], "--log needs a value"],
  [["record", "a.cassette"], 'its command after "--"'],
  [["record", "a.cassette", "--server", "a.b", "--", "x"], "cannot be empty or hold"],
  [["record", "a.cassette", "--url", "http://127.0.0.1:1", "--header", "nocolon"], '"Name: value"'],
])("reprise %j is a usage error", async (args, text) => {
  expect(await reprise(args)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(text) });
});
