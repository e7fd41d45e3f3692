// Bundles the viewer's page, with its libraries and their licences, into one script and one style sheet.
import { appendFileSync } from "node:fs";
import { build } from "esbuild";
import licencesOf from "./licences.js";

/** Run it from the package's root. */
export default async function buildViewer() {
  const { metafile } = await build({
    entryPoints: [
      { in: "src/apps/viewer/page/main.tsx", out: "viewer" },
      { in: "src/apps/viewer/page/styles/page.css", out: "viewer" },
    ],
    outdir: "dist/viewer",
    bundle: true,
    minify: true,
    format: "iife",
    target: ["chrome111", "firefox115", "safari16.4"],
    metafile: true,
    logLevel: "warning",
  });
  appendFileSync("dist/viewer/viewer.js", `/*!\n${licencesOf(metafile)}*/\n`);
}
