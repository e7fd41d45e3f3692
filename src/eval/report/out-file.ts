import { basename, dirname } from "node:path";
import { RepriseError } from "../../base/reprise-error.ts";
import { RUN_FILES } from "../run/run-format.ts";
import { isRun } from "../run/run-reader.ts";

/** A report replaces an earlier one unasked, so it must not land on results or recordings that cannot be made again. */
export function refuseToReplaceData(flag: string, out: string): void {
  const name = basename(out).toLowerCase();
  const ofRun = isRun(dirname(out)) && (name === RUN_FILES.manifest || name.endsWith(".jsonl"));
  if (!ofRun && !/\.(?:cassette|pack)$/.test(name)) return;
  const what = ofRun ? "one of a run's own files" : "a cassette or a pack";
  throw new RepriseError(
    "usage",
    `${flag} ${out} is named like ${what}. Give the ${flag === "--out" ? "report" : "file"} another name.`,
  );
}
