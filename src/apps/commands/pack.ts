import { pack } from "../../authoring/pack/pack.ts";
import { FORCE_OPTION } from "../../base/files/staged-output.ts";
import { plain } from "../../base/plain-text.ts";
import { openSource } from "../../suite/pack/open-source.ts";
import { readKey } from "../../suite/pack/signature.ts";
import { defineCommand } from "../cli/command.ts";
import { printPack } from "../cli/describe-pack.ts";
import { warn } from "../terminal/terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("suite", { type: "string", demandOption: true, describe: "A suite's folder, or a bare cassette" })
      .option("out", { type: "string", demandOption: true, requiresArg: true, describe: "The pack to write" })
      .option("sign", { type: "string", requiresArg: true, describe: "Sign with this Ed25519 private key (PEM)" })
      .option("without-tasks", { type: "boolean", describe: "Leave out how it is scored, for a held-out set" })
      .option("allow", {
        type: "string",
        array: true,
        nargs: 1,
        describe: "A file of the suite whose secrets are fake",
      })
      .option("config", { type: "string", requiresArg: true, describe: "For a bare cassette: its name and secrets" })
      .option("force", FORCE_OPTION)
      .option("json", { type: "boolean", describe: "Print the manifest as JSON" })
      .example("$0 pack my-suite --out my-suite.pack", ""),

  async run({ suite, out, sign, "without-tasks": withoutTasks, allow, config, force, json }) {
    const key = sign === undefined ? undefined : readKey(sign, "private");
    const source = await openSource(suite);
    try {
      const packed = await pack(source, { out, force, key, withoutTasks, allow, config });
      if (packed.leftOut.length > 0) warn(`Left out: ${packed.leftOut.join(", ")}.`);
      const lines = packed.literals.map(([place, value]) => `\n  ${plain(`${place}: ${value}`)}`);
      if (lines.length > 0) warn(`Its reprise.yaml spells out these values:${lines.join("")}`);
      printPack(packed, json);
    } finally {
      source.close();
    }
    return undefined;
  },
});
