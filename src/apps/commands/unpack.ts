import { FORCE_OPTION } from "../../base/files/staged-output.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { isStarter } from "../../suite/pack/open-source.ts";
import { readKey } from "../../suite/pack/signature.ts";
import { copyStarter, unpack, unpackForNow } from "../../suite/pack/unpack.ts";
import { defineCommand } from "../cli/command.ts";
import { printPack } from "../cli/describe-pack.ts";
import { warn } from "../terminal/terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("pack", { type: "string", demandOption: true, describe: "A file, an https URL, or starter" })
      .option("out", { type: "string", requiresArg: true, describe: "The folder to make" })
      .option("check", { type: "boolean", describe: "Only verify and describe it" })
      .option("sha256", { type: "string", requiresArg: true, describe: "Refuse it unless it has this hash" })
      .option("key", { type: "string", requiresArg: true, describe: "Refuse it unless this public key signed it" })
      .option("force", FORCE_OPTION)
      .option("json", { type: "boolean", describe: "Print the manifest as JSON" })
      .example("$0 unpack https://example.com/shop.pack --key shop.pub --out shop", "")
      .example("$0 unpack shop.pack --check", ""),

  async run({ pack, out, check, sha256, key, force, json }) {
    if ((out === undefined) === !check) throw new RepriseError("usage", "Give either --out DIR or --check.");
    if (sha256 !== undefined && !/^[0-9a-f]{64}$/i.test(sha256)) {
      throw new RepriseError("usage", "--sha256 needs 64 hexadecimal digits.");
    }
    if (isStarter(pack)) {
      if (out === undefined || (sha256 ?? key) !== undefined) {
        throw new RepriseError(
          "usage",
          "starter ships as a folder, so there is no pack to verify. Give --out DIR alone.",
        );
      }
      await copyStarter({ out, force });
      warn(`Copied the starter suite to ${out}.`);
      return undefined;
    }
    const expected = { sha256: sha256?.toLowerCase(), key: key === undefined ? undefined : readKey(key, "public") };
    const facts = await (out === undefined ? unpackForNow(pack, expected) : unpack(pack, { out, force }, expected));
    printPack(facts, json);
    if (facts.signer && !key) warn("Anyone can sign a pack. To know who did, give their public key with --key.");
    return undefined;
  },
});
