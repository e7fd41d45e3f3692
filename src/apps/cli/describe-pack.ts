import { columns, plain } from "../../base/plain-text.ts";
import type { PackFacts } from "../../suite/pack/read-pack.ts";
import { print, printJson } from "../terminal/terminal.ts";

export function printPack({ manifest, fileSha256, signer }: PackFacts, json: boolean | undefined): void {
  if (json) {
    const { sha256, ...rest } = manifest;
    printJson({ ...rest, content_sha256: sha256, sha256: fileSha256, signer });
    return;
  }
  const { name, version, license, servers, recorded, counts, entries } = manifest;
  const described = servers.map(({ name, software, versions }) => {
    return software ? `${name} (${[software, versions.join(", ")].join(" ").trim()})` : name;
  });
  const bytes = entries.reduce((sum, { size }) => sum + size, 0);
  const rows = [
    ["name", name ?? "not given"],
    ["version", version ?? "not given"],
    ["license", license ?? "not given"],
    ["servers", described.join(", ") || "none"],
    ["recorded", recorded ? `${recorded.from.slice(0, 10)} to ${recorded.to.slice(0, 10)}` : "no dates"],
    ["holds", `tasks: ${counts.tasks}, takes: ${counts.takes}, exchanges: ${counts.exchanges}`],
    ["expands to", `${bytes} bytes in ${entries.length} ${entries.length === 1 ? "entry" : "entries"}`],
    ["sha256", fileSha256],
    ["content sha256", manifest.sha256],
    ["signed by", signer ?? "nobody"],
  ];
  for (const line of columns(rows)) print(plain(line));
}
