import { readNames } from "../../authoring/redact/names.ts";
import { redact } from "../../authoring/redact/redact.ts";
import { plain } from "../../base/plain-text.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { openSource } from "../../suite/pack/open-source.ts";
import { defineCommand } from "../cli/command.ts";
import { print, warn } from "../terminal/terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("suite", { type: "string", demandOption: true, describe: "A suite's folder, or a bare cassette" })
      .option("personal", { type: "boolean", describe: "Replace e-mail addresses and phone numbers too" })
      .option("names", { type: "string", requiresArg: true, describe: "With --personal: a file of names, one a line" })
      .option("config", { type: "string", requiresArg: true, describe: "For a bare cassette: which values are secret" })
      .option("force", { type: "boolean", describe: "Go on even if a task would no longer pass" })
      .example("$0 redact my-suite", "")
      .example("$0 redact my-suite --personal --names customers.txt", ""),

  async run({ suite, personal, names, config, force }) {
    if (names !== undefined && !personal) throw new RepriseError("usage", "--names needs --personal.");
    const listed = names === undefined ? [] : readNames(names);
    const source = await openSource(suite);
    const done = await redact(source, { personal: personal ? { names: listed } : undefined, config, force }).finally(
      source.close,
    );
    print(`Secrets replaced: ${done.secrets.size}`);
    for (const placeholder of done.secrets) print(`  ${placeholder}`);
    if (done.variables.size > 0)
      print(`Set these to go live, since reprise.yaml now asks for them: ${[...done.variables].join(", ")}`);
    if (done.personal) {
      const { addresses, phones, names } = done.personal;
      print(`Given stand-ins: e-mail addresses ${addresses}, phone numbers ${phones}, words of names ${names}`);
    }
    for (const name of done.changed) print(`Changed ${plain(name)}`);
    if (done.leftOut.length > 0) warn(`Not searched: ${done.leftOut.join(", ")}.`);
    if (done.broken.length > 0) warn(`These tasks no longer pass: ${done.broken.join(", ")}.`);
    if (done.uncleaned.length === 0) return EXIT.done;
    warn(
      `These files hold some too, but are binary or too large to rewrite. Clean them yourself: ${done.uncleaned.join(", ")}.`,
    );
    return EXIT.failed;
  },
});
