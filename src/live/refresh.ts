import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CassetteReader } from "../cassette/cassette-reader.ts";
import { CassetteWriter, writeCassette } from "../cassette/cassette-writer.ts";
import { copyTake } from "../cassette/copy.ts";
import { lookupOf } from "../cassette/lookup.ts";
import { isOriginal } from "../cassette/origin.ts";
import type { Take } from "../cassette/records.ts";
import { Library } from "../replay/library.ts";
import type { TaskSpec } from "../scoring/task/task-spec.ts";
import { type Config, rulesOf, writtenRules } from "../suite/config/config.ts";
import { gateFor } from "../suite/config/config-gate.ts";
import { planSandbox } from "../suite/sandbox/sandbox-plan.ts";
import { withSharedStores } from "../suite/sandbox/shared-stores.ts";
import { newWorld } from "./base-take.ts";
import { type Comparison, compareTake } from "./compare-take.ts";
import { Pace, type PaceOptions } from "./pace.ts";
import { capabilitiesIn, requireLiveServer, taskSandbox } from "./recorded-take.ts";

export interface RefreshOptions extends Pick<PaceOptions, "rate" | "signal"> {
  /** The path of the cassette to compare. */
  cassette: string;
  config: Config;
  /** The suite's tasks, for those that have a sandbox of their own. */
  tasks?: readonly TaskSpec[];
  /** The default is all that an agent made, or the take that has since updated it. */
  takes?: readonly string[];
  /** Add today's answers, as one take for each that was compared. */
  update?: boolean;
  onComparison(comparison: Comparison): unknown;
}

/** Asks the live servers the cassette's requests again. Resolves to the takes that it added. */
export async function refresh(options: RefreshOptions): Promise<Take[]> {
  const { config, tasks = [], update } = options;
  const cassette = CassetteReader.open(options.cassette);
  // Today's answers are gathered apart and added in one commit, since half a take would become the default to replay.
  const folder = update ? mkdtempSync(join(tmpdir(), "reprise-refresh-")) : undefined;
  const draft = folder === undefined ? undefined : CassetteWriter.open(join(folder, "draft.cassette"), gateFor(config));
  try {
    requireLiveServer(cassette, config);
    const library = new Library(lookupOf(cassette), withSharedStores(rulesOf(config), config));
    const pace = new Pace(options);
    const worlds = new Map<string, string>();
    let complete = true;
    for (const take of options.takes?.map((name) => cassette.take(name)) ?? currentTakes(cassette)) {
      const plan = planSandbox(config, taskSandbox(tasks, take));
      const setting = {
        config,
        rules: library.rules,
        plan,
        pace,
        capabilitiesFor: capabilitiesIn.bind(null, library, take),
      };
      const world = worlds.get(take.world) ?? newWorld(plan ? `${plan.world}-refresh` : "refresh");
      worlds.set(take.world, world);
      const meta = { refreshes: take.name, rules: writtenRules(config) };
      const next = draft?.startTake({ origin: "refresh", world, meta, taskId: take.taskId });
      const log = draft && next && { cassette: draft, take: () => next };
      for await (const comparison of compareTake({ cassette, library, setting, take, log })) {
        complete &&= !comparison.failure;
        await options.onComparison(comparison);
      }
      if (next) draft?.endTake(next);
    }
    return draft && complete ? writeCassette(options.cassette, (target) => addTakes(draft, target)) : [];
  } finally {
    draft?.close();
    cassette.close();
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

function currentTakes(cassette: CassetteReader): Take[] {
  const takes = [...cassette.takes()].filter(isOriginal);
  const updated = new Set(takes.map(({ meta }) => meta.refreshes));
  return takes.filter(({ name }) => !updated.has(name));
}

function addTakes(draft: CassetteReader, target: CassetteWriter): Take[] {
  return target.transaction(() =>
    [...draft.takes()].flatMap((take) => {
      if (draft.connections(take).length === 0) return [];
      const stem = String(take.meta.refreshes).replace(/-refresh-\d+$/, "");
      let number = 1;
      while (target.findTake(`${stem}-refresh-${number}`)) number++;
      return [copyTake(draft, take, target, { name: `${stem}-refresh-${number}` })];
    }),
  );
}
