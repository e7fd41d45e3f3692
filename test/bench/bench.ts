// Runs every benchmark in this folder, or those whose names are given, one after another.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL(".", import.meta.url));
const all = readdirSync(folder).flatMap((file) => /^(.*)\.bench\.ts$/.exec(file)?.[1] ?? []);
const names =
  process.argv.length > 2 ? process.argv.slice(2) : all.sort((a, b) => Number(b === "proxy") - Number(a === "proxy"));

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const name of names) {
  if (!all.includes(name)) throw new Error(`There is no benchmark "${name}". There are: ${all.join(", ")}.`);
  console.log(`\n== ${name}`);
  const { status } = spawnSync(process.execPath, ["--import", "tsx", `${folder}${name}.bench.ts`], {
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
