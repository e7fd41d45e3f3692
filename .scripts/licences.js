import { readdirSync, readFileSync } from "node:fs";

/** The licence of each package that esbuild put into a bundle, which must travel with it. */
export default function licencesOf({ inputs }) {
  const folders = Object.keys(inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const notices = folders.map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} is bundled, but has no licence file.`);
    const text = readFileSync(`${folder}/${file}`, "utf8").replaceAll("\r", "").trim();
    return `${folder.split("node_modules/").at(-1)}\n\n${text}\n`;
  });
  return [...new Set(notices)].sort().join("\n");
}
