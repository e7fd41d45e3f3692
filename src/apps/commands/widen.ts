import { EXIT } from "../../base/reprise-error.ts";
import { wholeNumber } from "../../base/whole-number.ts";
import { DEFAULT_BUDGET, type Widening, widen } from "../../live/widen.ts";
import { defineCommand } from "../cli/command.ts";
import { liveInput, liveOptions } from "../cli/live-options.ts";
import { print, printJson, warn } from "../terminal/terminal.ts";

const PROGRESS_EVERY_MS = 2000;

export default defineCommand({
  options: (yargs) =>
    liveOptions(yargs)
      .option("misses", { type: "string", describe: "Record only what this log or run's folder lacked" })
      .option("budget", {
        type: "number",
        describe: "The most requests to send",
        defaultDescription: String(DEFAULT_BUDGET),
      })
      .option("near", { type: "boolean", describe: "After a write, record only the reads that it may have changed" })
      .option("skip-local", { type: "boolean", describe: "Leave out the local servers, which only --no-local replays" })
      .example("$0 widen demo.cassette --config reprise.yaml", "")
      .example("$0 widen my-suite --misses runs/today", ""),

  async run(flags) {
    const { misses, near, "skip-local": skipLocal } = flags;
    const budget = wholeNumber("--budget", flags.budget, 0);
    let shownAt = performance.now();
    const onProgress = ({ walked, walks, recorded, sent }: Widening): void => {
      if (performance.now() - shownAt < PROGRESS_EVERY_MS) return;
      shownAt = performance.now();
      warn(`Walk ${walked + 1} of ${walks}: sent ${sent}, recorded ${recorded}.`);
    };
    const widening = await widen({ ...(await liveInput(flags)), misses, budget, near, skipLocal, onProgress });
    const { sent, recorded, stopped, skipped, moved, unasked, cured, uncured } = widening;
    const isInVain = uncured > 0 && (recorded === 0 || cured === 0) && !stopped;
    for (const [what, count] of unasked) warn(`Not recorded (${count}): ${what}.`);
    for (const { take, reason } of moved) warn(`New answers around take "${take}" form a new world, since ${reason}.`);
    for (const { take, reason } of skipped) {
      warn(`Take "${take}" was left alone, since ${reason}. Record it again with --config, or see "reprise refresh".`);
    }
    if (isInVain)
      warn(
        `${uncured} of the calls that ${misses} lacked cannot be recorded by widen. "reprise show ${misses}" gives the cure for each.`,
      );
    if (stopped)
      warn(`${stopped === "budget" ? "The budget is spent" : "Interrupted"}. Run the command again to go on.`);
    if (flags.json) await printJson({ recorded, sent, complete: !stopped, skipped, moved });
    else
      await print(
        `Recorded ${recorded} new answer${recorded === 1 ? "" : "s"} with ${sent} request${sent === 1 ? "" : "s"}.`,
      );
    return isInVain || skipped.length > 0 || stopped === "interrupted" ? EXIT.failed : EXIT.done;
  },
});
