import { execFile } from "node:child_process";
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT, scratch } from "../support/paths.ts";

const ADDON = "node_modules/better-sqlite3/build/Release/better_sqlite3.node";
/** As in a user's own shell: without what `npm run` tells its scripts about this checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?:package|lifecycle|config_local_prefix)/.test(name)),
);

export async function sh(cwd, command, ...args) {
  return (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
}

/** What a clone would hold, as a repository of its own, so that packing it leaves this checkout's dist/ alone. */
export async function copyOfCheckout() {
  const folder = scratch();
  const files = (await sh(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")).split("\0");
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file));
  await sh(folder, "git", "init", "-q");
  await sh(folder, "git", "add", ".");
  await sh(folder, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Copy");
  return folder;
}

export async function installTarball(project) {
  const copy = await copyOfCheckout();
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  const tarball = (await sh(copy, "npm", "pack", "--silent")).trim().split("\n").at(-1);
  // A user's install compiles SQLite, as the test of a git URL does. That takes minutes, so the checkout's build is reused.
  await sh(project, "npm", "install", "--ignore-scripts", join(copy, tarball));
  cpSync(join(ROOT, ADDON), join(project, ADDON));
}
