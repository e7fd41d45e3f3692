import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BARE_ENV } from "../support/cli.ts";
import { RAW_SERVER, scratch } from "../support/paths.ts";
import { RawClient } from "../support/raw-client.ts";
import { copyOfCheckout, installTarball, sh } from "./installation.ts";

const sources = {
  "npm pack's tarball": installTarball,
  async "a git URL"(project) {
    await sh(project, "npm", "install", `git+file://${await copyOfCheckout()}`);
  },
};

describe.each(Object.keys(sources))("installed from %s", (source) => {
  const project = scratch();
  const bin = join(project, "node_modules/.bin/reprise");

  test("it installs, without its tests or sources", { timeout: 1_800_000 }, async () => {
    writeFileSync(join(project, "package.json"), '{"type":"module"}');
    await sources[source](project);
    const has = (path) => existsSync(join(project, "node_modules/mcp-reprise", path));
    expect(["dist/types/apps/index.d.ts", "src", "test"].map(has)).toEqual([true, false, false]);
    const licences = readFileSync(join(project, "node_modules/mcp-reprise/dist/LICENSES.txt"), "utf8");
    expect(licences).toMatch(/^yargs-parser\n\nCopyright/m);
  });

  test("the starter suite runs, and its library loads", async () => {
    await sh(project, bin, "run", "starter", "--reference", "--out", "run", "--min-pass", "1");
    expect(JSON.parse(await sh(project, bin, "report", "run", "--format", "json")).agents[0].pass_hat_k).toBe(1);
    expect(
      await sh(
        project,
        "node",
        "-e",
        'import("mcp-reprise").then((library) => console.log(typeof library.startProxy))',
      ),
    ).toBe("function\n");
  });

  test("record and replay work", async () => {
    const cassette = join(project, "own.cassette");
    for (const args of [
      ["record", cassette, "--", "node", RAW_SERVER],
      ["replay", cassette],
    ]) {
      const client = await new RawClient([bin, ...args]).open();
      expect([await client.text("echo", { a: 1 }), (await client.close()).code]).toEqual(['{"a":1}', 0]);
    }
  });

  test("view serves its page and script", async () => {
    const view = spawn(bin, ["view", "run"], { cwd: project, env: BARE_ENV });
    try {
      const url = /http:\S+/.exec(String((await once(view.stdout, "data"))[0]))[0];
      const page = await fetch(url);
      expect([page.status, await page.text()]).toEqual([200, expect.stringContaining("<script")]);
    } finally {
      view.kill();
    }
  });
});
