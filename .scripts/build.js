// Bundles the command and the library into dist/, one chunk per command so that each loads only what it uses.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { build } from "esbuild";
import buildViewer from "./build-viewer.js";
import licencesOf from "./licences.js";
import pruneTypes from "./prune-types.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: {
    cli: "src/apps/main.ts",
    index: "src/apps/index.ts",
    "simulator-worker": "src/engine/simulator/simulator-worker.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // Every start loads yargs, and its many small files cost more than the rest of start-up together.
  external: Object.keys(dependencies).filter((name) => name !== "yargs"),
  metafile: true,
  logLevel: "warning",
});
writeFileSync("dist/LICENSES.txt", licencesOf(metafile));

// CommonJS starts sooner. What it would load on demand is left out, as src/apps/quick.ts never asks for it.
await build({
  entryPoints: ["src/apps/quick.ts"],
  outfile: "dist/quick.cjs",
  bundle: true,
  format: "cjs",
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  platform: "node",
  target: "node20",
  packages: "external",
  define: { "import.meta.url": "moduleUrl" },
  plugins: [
    {
      name: "static-imports-only",
      setup: ({ onResolve }) =>
        onResolve({ filter: /./ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : undefined)),
    },
  ],
  logLevel: "warning",
});

await build({ entryPoints: ["src/apps/load-quick.ts"], outdir: "dist", format: "esm", logLevel: "warning" });

// The cache should hold every function, but is accepted only under the flags that it was written with.
const { CODE_CACHE, compileQuick } = await import("../dist/load-quick.js");
setFlagsFromString("--no-lazy");
const script = compileQuick();
setFlagsFromString("--lazy");
writeFileSync(CODE_CACHE, script.createCachedData());

await buildViewer();

// The library's declarations are slow to make and matter only in a package.
if (process.argv.includes("--types")) {
  const flags = [
    "--noEmit",
    "false",
    "--declaration",
    "--emitDeclarationOnly",
    "--rootDir",
    "src",
    "--outDir",
    "dist/types",
  ];
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...flags], { stdio: "inherit" });
  pruneTypes("dist/types", "apps/index.d.ts");
}
