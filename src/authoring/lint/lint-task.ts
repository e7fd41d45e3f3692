import type { CassetteReader } from "../../cassette/cassette-reader.ts";
import { changesIn } from "../../cassette/changes.ts";
import type { TakeLog } from "../../cassette/records.ts";
import type { Rules } from "../../mcp/tools/rules.ts";
import { check } from "../../scoring/check/check.ts";
import { hasOnlyClaims, type TaskSpec } from "../../scoring/task/task-spec.ts";
import { rulesOfTake } from "../../suite/tasks/check-log.ts";
import { error, type Finding, warning } from "./finding.ts";
import { Inventory } from "./inventory.ts";
import { lintByMutation } from "./mutations.ts";
import { lintStructure } from "./structure.ts";
import { lintClasses } from "./tool-classes.ts";
import { lintAlternatives, lintNames } from "./tools.ts";

export interface LintOptions {
  /** Absent if nothing is recorded yet. */
  cassette?: CassetteReader;
  /** The default is those that the reference was recorded under. */
  rules?: Rules;
  /** The config's servers, which the cassette may not have. */
  servers?: readonly string[];
  /** The reference, if it is not in the cassette as it should be judged. */
  reference?: TakeLog;
}

/** Proves that a task can be passed and can be failed. It starts no server. */
export function lintTask(task: TaskSpec, options: LintOptions): Finding[] {
  const { cassette } = options;
  const inventory = cassette && Inventory.of(cassette);
  const servers = [...new Set([...(options.servers ?? []), ...(cassette?.servers() ?? [])])];
  const findings = [...lintStructure(task), ...lintNames(task, servers, inventory)];
  // A task that names what does not exist would only fail everything below for the same cause.
  if (findings.some(({ level }) => level === "error")) return findings;
  const reference = options.reference ?? (cassette && referenceOf(task, cassette, options.rules));
  if (!reference && task.reference_take !== undefined) {
    return [
      ...findings,
      error("reference-missing", ["reference_take"], `The cassette has no take "${task.reference_take}".`),
    ];
  }
  if (hasOnlyClaims(task)) {
    return [...findings, warning("only-claims", ["claims"], 'It has only claims, so "reprise judge" must score it.')];
  }
  if (!reference) {
    const message =
      'It has no reference take, so nothing shows that it can be passed. Record one with "reprise run --mode record".';
    return [...findings, warning("no-reference", [], message)];
  }
  const rules = options.rules ?? rulesOfTake(reference.take);
  findings.push(...lintByMutation(task, reference, rules), ...lintClasses(task, reference, rules));
  const local = changesIn(reference.events)?.servers ?? [];
  const servable = inventory && !findings.some(({ code }) => code === "reference-fails");
  return servable ? [...findings, ...lintAlternatives(task, reference.take.world, inventory, rules, local)] : findings;
}

/** A take that was recorded for the task and failed it is no reference. */
function referenceOf(task: TaskSpec, cassette: CassetteReader, rules: Rules | undefined): TakeLog | undefined {
  if (task.reference_take !== undefined) {
    const take = cassette.findTake(task.reference_take);
    return take && cassette.takeLog(take);
  }
  for (const take of cassette.findTakes({ taskId: task.task_id })) {
    const log = cassette.takeLog(take);
    if (check(log, task, { rules: rules ?? rulesOfTake(take) }).verdict === "pass") return log;
  }
  return undefined;
}
