// Installs what a fresh clone lacks, in the root and in each folder named as an argument, then builds.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

function npm(cwd, ...args) {
  const { status } = spawnSync("npm", args, { cwd, stdio: ["ignore", 2, 2], shell: process.platform === "win32" });
  if (status !== 0) process.exit(status ?? 1);
}

/** Whether each direct dependency is installed, at the version that the lock file names. */
function isInstalled(folder) {
  const read = (path) => (existsSync(join(folder, path)) ? JSON.parse(readFileSync(join(folder, path), "utf8")) : {});
  const locked = read("package-lock.json").packages;
  const installed = read("node_modules/.package-lock.json").packages ?? {};
  return Object.keys({ ...locked[""].dependencies, ...locked[""].devDependencies }).every(
    (name) => installed[`node_modules/${name}`]?.version === locked[`node_modules/${name}`].version,
  );
}

for (const folder of [root, ...process.argv.slice(2).map((name) => join(root, name))]) {
  if (!isInstalled(folder)) npm(folder, "ci", "--include=dev");
}
npm(root, "run", "--silent", "build");
