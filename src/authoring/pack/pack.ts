import { createPublicKey, type KeyObject } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { resolve } from "node:path";
import { type Output, stageOutput } from "../../base/files/staged-output.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { readContents } from "../../cassette/contents.ts";
import { recordWriter } from "../../suite/pack/cassette-records.ts";
import {
  CASSETTE_ENTRY,
  checkEntries,
  hashOfEntries,
  type Manifest,
  type PackEntry,
} from "../../suite/pack/manifest.ts";
import type { Source } from "../../suite/pack/open-source.ts";
import type { PackFacts } from "../../suite/pack/read-pack.ts";
import { fingerprintOf } from "../../suite/pack/signature.ts";
import { Tally } from "../../suite/pack/tally.ts";
import { hashFile } from "../../suite/sandbox/world-files.ts";
import { refuseHalfRedacted } from "../redact/commit.ts";
import { literalsOf } from "../redact/config-literals.ts";
import { SecretScan } from "../redact/secret-scan.ts";
import { type SuiteFile, type SuiteFiles, suiteFiles } from "../redact/suite-files.ts";
import { heldOutFiles, PROMPTS_FILE, promptsOf, unmarked } from "./held-out.ts";
import { PackWriter } from "./pack-writer.ts";

export interface PackOptions extends Output {
  key?: KeyObject;
  withoutTasks?: boolean;
  /** Files of the suite that are not scanned for secrets. */
  allow?: readonly string[];
  /** For a bare cassette. */
  config?: string;
}

export interface PackResult extends PackFacts {
  leftOut: string[];
  /** What the packed config spells out, for its author to read before sharing it. */
  literals: [place: string, value: string][];
}

type Packed = SuiteFile & Pick<PackEntry, "type">;

export async function pack(source: Source, options: PackOptions): Promise<PackResult> {
  refuseHalfRedacted(source);
  const suite = await suiteFiles(source, options.config);
  const files = filesToPack(source, suite, options);
  const allowed = new Set(options.allow?.map((written) => allowedName(suite, files, written)));
  const scan = new SecretScan(suite.config, suite.tasks);
  const tally = new Tally(Object.keys(suite.config.servers));

  const inputs = [source.cassette, suite.config.path];
  return stageOutput(options, "file", inputs, async (staged) => {
    const writer = new PackWriter(staged);
    try {
      const entries: PackEntry[] = [];
      const stored = new Set<string>();
      for (const file of files) {
        const { name, path, type } = file;
        const scanned = allowed.has(name) ? undefined : scan;
        if (type === "cassette") {
          const write = recordWriter(writer);
          const items = readContents(path);
          for (const item of options.withoutTasks ? unmarked(items) : items) {
            await scanned?.item(source.kind === "suite" ? name : path, item);
            if (name === CASSETTE_ENTRY) tally.add(item);
            write(item);
          }
        } else await scanned?.file(file);
        const isFile = type === "file" || type === "program";
        entries.push({ name, type, ...(isFile ? await storeOnce(path, writer, stored) : writer.endEntry()) });
      }
      if (options.withoutTasks && suite.tasks.length > 0) {
        const prompts = promptsOf(suite);
        await scan.text(PROMPTS_FILE, prompts.toString());
        writer.write(prompts);
        entries.push({ name: PROMPTS_FILE, type: "file", ...writer.endEntry() });
      }
      await scan.refuseHits(source.path);
      checkEntries(entries);
      const manifest = manifestOf(source, suite, options, tally, entries);
      const fileSha256 = await writer.finish(manifest, options.key);
      const signer = options.key ? fingerprintOf(createPublicKey(options.key)) : null;
      const literals = source.kind === "cassette" ? [] : literalsOf(suite.config);
      return { manifest, fileSha256, signer, leftOut: suite.leftOut, literals };
    } finally {
      writer.close();
    }
  });
}

function filesToPack({ kind }: Source, suite: SuiteFiles, { withoutTasks, out }: PackOptions): Packed[] {
  const files = (withoutTasks ? heldOutFiles(suite) : suite.files).flatMap((file): Packed[] => {
    const { name, path, type, inWorld } = file;
    if (type === "special") {
      throw new RepriseError("pack-link", `${path} is a link or a device, which a pack cannot hold. Copy it in.`);
    }
    if (kind === "cassette") return [{ ...file, type, name: CASSETTE_ENTRY }];
    const isLog = type === "cassette" && name !== CASSETTE_ENTRY && !inWorld;
    if (isLog) suite.leftOut.push(name);
    return isLog || resolve(path) === resolve(out) ? [] : [{ ...file, type }];
  });
  checkEntries(files.map((file) => ({ ...file, size: /file|program/.test(file.type) ? statSync(file.path).size : 0 })));
  return files;
}

/** A path may start from the suite, as a refusal names it, or from the current folder, as a shell completes it. */
function allowedName({ dir }: SuiteFiles, files: readonly Packed[], written: string): string {
  const paths = [resolve(dir, written), resolve(written)];
  const [file] = paths.flatMap((one) => files.filter(({ path, type }) => type !== "folder" && resolve(path) === one));
  if (file) return file.name;
  throw new RepriseError("usage", `--allow needs one of the files to be packed, and ${written} is none.`);
}

async function storeOnce(
  path: string,
  writer: PackWriter,
  stored: Set<string>,
): Promise<Omit<PackEntry, "name" | "type">> {
  const sha256 = hashFile(path);
  if (stored.has(sha256)) return { size: statSync(path).size, sha256 };
  stored.add(sha256);
  for await (const chunk of createReadStream(path)) writer.write(chunk);
  const entry = writer.endEntry();
  if (entry.sha256 === sha256) return entry;
  throw new RepriseError("file-changed", `${path} changed while it was being packed. Try again.`, EXIT.setup);
}

function manifestOf(
  { kind }: Source,
  { config, tasks }: SuiteFiles,
  { withoutTasks }: PackOptions,
  { servers, recorded, takes, exchanges }: Tally,
  entries: PackEntry[],
): Manifest {
  const [name = null, version = null, license = null] = [config.name, config.version, config.license].map((label) =>
    label?.slice(0, 1024),
  );
  const counts = { tasks: withoutTasks ? 0 : tasks.length, takes, exchanges };
  return { kind, name, version, license, servers, recorded, counts, entries, sha256: hashOfEntries(entries) };
}
