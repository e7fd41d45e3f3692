import { existsSync } from "node:fs";
import { discover, type Found } from "../../authoring/discover/discover.ts";
import { PUBLIC_REGISTRY } from "../../authoring/discover/registry.ts";
import { type Vetting, vet } from "../../authoring/discover/vet.ts";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { clip, columns } from "../../base/plain-text.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { wholeNumber } from "../../base/whole-number.ts";
import { configText } from "../../suite/config/config-text.ts";
import { defineCommand } from "../cli/command.ts";
import { print, printJson, warn } from "../terminal/terminal.ts";

type Result = Found & { vetting?: Vetting };

const LEFT_OUT = {
  credentials: "needing credentials",
  unpinned: "with no pinned npm, PyPI or Docker package and no public URL",
  unreadable: "whose listing could not be read",
} as const;

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("words", { type: "string", array: true, describe: "Each must be in a name or description" })
      .option("credentials", {
        type: "boolean",
        default: true,
        describe: "--no-credentials leaves out servers that need a key",
      })
      .option("limit", { type: "number", default: 20, describe: "Stop at this many servers" })
      .option("vet", { type: "boolean", describe: "Start each server and list its tools. This runs third-party code" })
      .option("out", { type: "string", describe: "Write the servers to this new reprise.yaml" })
      .option("registry", { type: "string", default: PUBLIC_REGISTRY, describe: "The registry's base URL" })
      .option("json", { type: "boolean", describe: "Print a JSON Line for each server" })
      .example("$0 discover weather --no-credentials --out reprise.yaml", ""),

  async run({ words = [], out, ...options }) {
    if (out !== undefined && existsSync(out))
      throw new RepriseError("out-exists", `${out} exists, and is not overwritten. Give another --out.`);
    const { found, skipped, more } = await discover({
      ...options,
      words,
      limit: wholeNumber("--limit", options.limit, 1),
    });
    const results: Result[] = options.vet ? await vetAll(found) : found;
    if (options.json) for (const result of results) await printJson(result);
    else for (const line of columns(results.map(rowOf))) await print(line);
    for (const [cause, count] of Object.entries(skipped))
      if (count > 0) warn(`Left out ${count} ${LEFT_OUT[cause as keyof typeof LEFT_OUT]}.`);
    if (more) warn(`These are the first ${found.length}. Add words, or raise --limit.`);
    const usable = results.filter(({ vetting }) => !vetting || "tools" in vetting);
    if (usable.length === 0) {
      warn(found.length === 0 ? "No server matches." : "No server passed vetting.");
      return EXIT.failed;
    }
    if (out !== undefined) {
      writeAtomically(
        out,
        configText({ servers: Object.fromEntries(usable.map(({ name, server }) => [name, server])) }),
      );
      warn(`Wrote ${usable.length} to ${out}. They are strangers' programs: read it before you use it.`);
    }
    return EXIT.done;
  },
});

async function vetAll(found: readonly Found[]): Promise<Result[]> {
  warn(
    "--vet downloads and runs third-party code as you. It gets an empty home and none of your variables, but it is not confined.",
  );
  const results: Result[] = [];
  for (const one of found) {
    const { command, args = [], url } = one.server;
    const startable = one.needs.length === 0;
    warn(
      startable
        ? `Vetting ${one.name}: ${url ?? [command, ...args].join(" ")}`
        : `Not vetting ${one.name}, which needs ${one.needs.join(", ")}.`,
    );
    results.push({ ...one, vetting: startable ? await vet(one.server) : undefined });
  }
  return results;
}

function rowOf({ name, version, server, needs, vetting }: Result): string[] {
  const vetted =
    vetting && ("error" in vetting ? `failed: ${vetting.error}` : `${vetting.tools.length} tools, ${vetting.dynamism}`);
  const status = vetted ?? (needs.length > 0 ? `needs ${needs.join(", ")}` : "");
  return [name, version, server.command ?? "remote", status, server.description ?? ""].map((cell) => clip(cell, 70));
}
