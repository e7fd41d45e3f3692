// Bundles the viewer's page, with its libraries and their licences, into one script and one style sheet.
import { readFileSync } from "node:fs";
import { build } from "esbuild";

const BUNDLED = ["preact/LICENSE", "chart.js/LICENSE.md"];

/** Run it from the package's root. */
export default async function buildViewer() {
  const licences = BUNDLED.map((file) => `${file}\n${readFileSync(`node_modules/${file}`, "utf8").replace(/\r/g, "")}`);
  await build({
    entryPoints: [
      { in: "src/viewer/page/main.tsx", out: "viewer" },
      { in: "src/viewer/page/styles/page.css", out: "viewer" },
    ],
    outdir: "dist/viewer",
    bundle: true,
    minify: true,
    format: "iife",
    target: ["chrome111", "firefox115", "safari16.4"],
    footer: { js: `/*!\n${licences.join("\n")}*/` },
    logLevel: "warning",
  });
}
