import { existsSync } from "node:fs";
import { join } from "node:path";
import { lockFile } from "../../base/files/lock-file.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { RUN_FILES } from "../run/run-format.ts";
import { isRun } from "../run/run-reader.ts";

/** Makes a folder this process's to run in, and returns the way to give it back. */
export function lockRun(folder: string): () => void {
  const path = join(folder, "run.lock");
  const foreign =
    isRun(folder) || existsSync(path)
      ? undefined
      : Object.values(RUN_FILES).find((name) => existsSync(join(folder, name)));
  if (foreign) {
    throw new RepriseError(
      "run-foreign",
      `${folder} is not a run, and has a ${foreign} that a run would overwrite. Give another --out.`,
    );
  }
  const busy = `Another run is using ${folder}. Wait for it, or give each run and shard its own --out.`;
  return lockFile(path, new RepriseError("run-locked", busy));
}
