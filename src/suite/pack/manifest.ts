import { z } from "zod";
import { RepriseError } from "../../base/reprise-error.ts";
import { isCassetteName, problemWithName } from "./entry-name.ts";
import { DamagedPack, decode, encode, MAX_ENTRIES, MAX_UNPACKED_BYTES, sha256 } from "./format.ts";

const count = z.int().min(0);
const hash = z.string().regex(/^[0-9a-f]{64}$/);
const label = z.string().max(1024).nullable();

/** There is no type for a link. A cassette's `size` and `sha256` are those of its records, not of a database. */
const entrySchema = z.strictObject({
  name: z.string(),
  type: z.enum(["file", "program", "folder", "cassette"]),
  size: count,
  sha256: hash,
});

const manifestSchema = z.strictObject({
  kind: z.enum(["suite", "cassette"]),
  name: label,
  version: label,
  license: label,
  servers: z.array(z.strictObject({ name: z.string(), software: label, versions: z.array(z.string()) })),
  recorded: z.strictObject({ from: z.iso.datetime(), to: z.iso.datetime() }).nullable(),
  counts: z.strictObject({ tasks: count, takes: count, exchanges: count }),
  entries: z.array(entrySchema),
  /** Of the list of entries, and so of the whole contents, however they were compressed. */
  sha256: hash,
});

export type PackEntry = z.infer<typeof entrySchema>;
export type Manifest = z.infer<typeof manifestSchema>;

export const CASSETTE_ENTRY = "suite.cassette";

export function hashOfEntries(entries: readonly PackEntry[]): string {
  return sha256(encode(entries.map(({ name, type, size, sha256 }) => [name, type, size, sha256])));
}

/** Refuses the whole pack for one bad entry, before anything is written. */
export function parseManifest(bytes: Buffer): Manifest {
  const value = decode(bytes);
  // Validation reports every bad item of a list, which takes long for millions of them.
  const lists = Object.values(value ?? {}).filter(Array.isArray);
  if (typeof value !== "object" || lists.some((list) => list.length > MAX_ENTRIES)) {
    throw new DamagedPack(`its manifest is unreadable or lists more than ${MAX_ENTRIES} entries`);
  }
  const { data: manifest, error } = manifestSchema.safeParse(value);
  if (!manifest) throw new DamagedPack(`its manifest is malformed at "${error.issues[0]?.path.join(".")}"`);
  if (hashOfEntries(manifest.entries) !== manifest.sha256) throw new DamagedPack("its list of entries was altered");
  checkEntries(manifest.entries);
  const needed = manifest.kind === "suite" ? "reprise.yaml" : CASSETTE_ENTRY;
  if (!manifest.entries.some(({ name, type }) => name === needed && type !== "folder")) {
    throw new DamagedPack(`it lacks ${needed}`);
  }
  return manifest;
}

/** The same rules hold for making a pack and for opening one. */
export function checkEntries(entries: readonly Omit<PackEntry, "sha256">[]): void {
  const total = entries.reduce((sum, { size }) => sum + size, 0);
  if (total > MAX_UNPACKED_BYTES || entries.length > MAX_ENTRIES) {
    const limits = `${MAX_UNPACKED_BYTES / 2 ** 30} GiB in ${MAX_ENTRIES} entries`;
    const message = `A pack may expand to ${limits}, and this one has ${total} bytes in ${entries.length}.`;
    throw new RepriseError("pack-limit", message);
  }
  const folders = new Set([""]);
  const names = new Set<string>();
  for (const { name, type, size } of entries) {
    const problem =
      problemWithName(name) ??
      (names.has(name) ? "is listed twice" : undefined) ??
      (folders.has(name.slice(0, Math.max(0, name.lastIndexOf("/")))) ? undefined : "is in no listed folder") ??
      (isCassetteName(name) === (type === "cassette") ? undefined : "must be a cassette's name exactly if it is one") ??
      (type === "folder" && size > 0 ? "is a folder with a size" : undefined);
    if (problem) {
      const message = `A pack cannot hold ${JSON.stringify(name.slice(0, 200))}: the name ${problem}.`;
      throw new RepriseError("pack-name", message);
    }
    names.add(name);
    if (type === "folder") folders.add(name);
  }
}
