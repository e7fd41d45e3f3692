import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { BARE_ENV } from "../support/cli.ts";
import { RAW_SERVER, ROOT, scratch } from "../support/paths.ts";
import { RawClient } from "../support/raw-client.ts";

const ADDON = "node_modules/better-sqlite3/build/Release/better_sqlite3.node";
/** As in a user's own shell: without what `npm run` tells its scripts about this checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?:package|lifecycle|config_local_prefix)/.test(name)),
);

async function sh(cwd, command, ...args) {
  return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
}

/** What a clone would hold, as a repository of its own, so that packing it leaves this checkout's dist/ alone. */
async function copyOfCheckout() {
  const folder = scratch();
  const files = (await sh(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")).split("\0");
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file));
  await sh(folder, "git", "init", "-q");
  await sh(folder, "git", "add", ".");
  await sh(folder, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Copy");
  return folder;
}

const sources = {
  async "npm pack's tarball"(project) {
    const copy = await copyOfCheckout();
    symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
    const tarball = (await sh(copy, "npm", "pack", "--silent")).trim().split("\n").at(-1);
    // The git URL below compiles SQLite as a user's install does. That takes minutes, so here the checkout's build is reused.
    await sh(project, "npm", "install", "--ignore-scripts", join(copy, tarball));
    cpSync(join(ROOT, ADDON), join(project, ADDON));
  },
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
