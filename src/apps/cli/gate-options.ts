import type { Argv } from "yargs";

/** What decides the exit code of `run` and `report`. */
export interface GateFlags {
  minPass?: number;
  baseline?: string;
  failOnRegression?: boolean;
  saveBaseline?: string;
}

export function gateOptions<Options>(yargs: Argv<Options>): Argv<Options & GateFlags> {
  return yargs
    .option("min-pass", { type: "number", describe: "Exit 1 if pass^k is below this rate, from 0 to 1" })
    .option("baseline", { type: "string", describe: "Compare each task with this saved baseline or earlier run" })
    .option("fail-on-regression", { type: "boolean", describe: "Fail unless what the baseline solved is still solved" })
    .option("save-baseline", { type: "string", describe: "Write each task's outcome to this file, to commit" })
    .group(["min-pass", "baseline", "fail-on-regression", "save-baseline"], "The gate:") as Argv<Options & GateFlags>;
}
