import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { EXIT, hasCode, RepriseError } from "../reprise-error.ts";
import { fileError } from "./file-error.ts";
import { clearLeftovers, temporaryPrefix } from "./leftovers.ts";

export interface Output {
  out: string;
  force?: boolean;
}

export const FORCE_OPTION = { type: "boolean", describe: "Replace the output if it exists" } as const;

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/**
 * Has `build` make a file or folder beside `out`, then renames it into place. A failure leaves nothing behind, and
 * what a killed process left is swept by the next. `--force` never replaces a folder that holds one of `inputs`.
 */
export async function stageOutput<Result>(
  { out, force }: Output,
  kind: "file" | "folder",
  inputs: readonly string[],
  build: (staged: string) => Promise<Result> | Result,
): Promise<Result> {
  let staging: string | undefined;
  let madeParent: string | undefined;
  const target = existsSync(out) ? realpathSync(out) : resolve(out);
  const parent = dirname(target);
  try {
    checkTarget({ out, force }, target, kind, inputs);
    madeParent = mkdirSync(parent, { recursive: true });
    staging = privateFolderIn(parent);
    const staged = join(staging, "new");
    if (kind === "folder") mkdirSync(staged);
    const result = await build(staged);
    checkTarget({ out, force }, target, kind, inputs);
    if (kind === "folder" && existsSync(target)) renameSync(target, join(staging, "old"));
    renameSync(staged, target);
    return result;
  } catch (error) {
    throw writeError(out, error);
  } finally {
    if (staging) rmSync(staging, { recursive: true, force: true });
    for (let folder = parent; madeParent && isWithin(madeParent, folder); folder = dirname(folder)) {
      if (readdirSync(folder).length === 0) rmdirSync(folder);
    }
  }
}

/** Names the output, not the staged copy that the user never sees. */
export function writeError(out: string, error: unknown): unknown {
  if (!hasCode(error, "disk-full", "ENOSPC", "EDQUOT", "EFBIG")) return fileError("write", out, error);
  const message = `Cannot write ${out}: the disk is full. Nothing was changed. Free some space, or raise ulimit -f, and try again.`;
  return new RepriseError("disk-full", message, EXIT.setup);
}

function checkTarget({ out, force }: Output, target: string, kind: string, inputs: readonly string[]): void {
  const stats = statSync(target, { throwIfNoEntry: false });
  if (!stats) return;
  if (kind === "folder" ? !stats.isDirectory() : !stats.isFile()) {
    throw new RepriseError("output-exists", `${out} exists and is not a ${kind}. Give another --out.`);
  }
  const precious = [...inputs, process.cwd(), homedir()].find(
    (path) => existsSync(path) && isWithin(target, realpathSync(path)),
  );
  if (precious !== undefined) {
    throw new RepriseError("output-exists", `Replacing ${out} would delete ${precious}. Give another --out.`);
  }
  if (force || (stats.isDirectory() && readdirSync(target).length === 0)) return;
  throw new RepriseError("output-exists", `${out} already exists. Give another --out, or --force to replace it.`);
}

/** A new folder that names its process, made after removing those of processes that were killed. */
export function privateFolderIn(parent: string): string {
  clearLeftovers(parent);
  return mkdtempSync(join(parent, temporaryPrefix()));
}
