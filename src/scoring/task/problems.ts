import { didYouMean } from "../../base/document/likely.ts";
import type { Json } from "../../base/json/json.ts";
import type { ArgPredicate } from "./predicates.ts";
import { TARGET_KINDS } from "./target-pattern.ts";
import { MATCHER_WORDS, patternOf, patternsIn } from "./value-pattern.ts";

/** The id under which a verdict lists a task's `answer` among its checkpoints. */
export const ANSWER_ID = "answer";

/** The parts of a task that are checked here. */
interface Parts {
  checkpoints: CheckpointFields[];
  minefields: { minefield_id: string; until?: string }[];
  ordering: { before_id: string; after_id: string }[];
  claims: unknown[];
  answer?: unknown;
  nothing_else?: boolean | { except: string[] };
}

interface CheckpointFields extends Partial<Record<"where" | "before" | "after", Json>> {
  checkpoint_id: string;
  kind: string;
  required?: boolean;
  count?: number | { min?: number; max?: number };
  probe?: ProbeFields;
  target?: string;
  op?: string;
  from?: string;
  arg_predicate?: ArgPredicate;
  equivalence_set?: { arg_predicate?: ArgPredicate }[];
}

type ProbeFields = Partial<Record<"server_id" | "tool_name" | "arguments" | "predicate" | "command" | "env", unknown>>;

export interface Problem {
  path: (string | number)[];
  message: string;
}

/** What makes a well-formed task unusable. Tasks that merely cannot be passed load, and `lint` reports them. */
export function* problemsOf(task: Parts): Generator<Problem> {
  const demands = task.checkpoints.some(({ required }) => required !== false) || task.answer || task.nothing_else;
  if (!demands && task.claims.length === 0) {
    yield { path: ["checkpoints"], message: "a task needs checkpoints or claims, or any agent would pass it" };
  }
  yield* repeated(task.checkpoints, "checkpoints", "checkpoint_id");
  yield* repeated(task.minefields, "minefields", "minefield_id");
  const kinds = new Map(task.checkpoints.map(({ checkpoint_id, kind }) => [checkpoint_id, kind]));
  for (const [index, checkpoint] of task.checkpoints.entries()) {
    for (const [field, message] of checkpointProblems(checkpoint, kinds)) {
      yield { path: ["checkpoints", index, field], message };
    }
    if (task.answer && checkpoint.checkpoint_id === ANSWER_ID) {
      const message = `"${ANSWER_ID}" is the id of the task's own answer. Give this checkpoint another`;
      yield { path: ["checkpoints", index, "checkpoint_id"], message };
    }
  }
  const timeless = "names a change, which is seen only at the end and so has no place in an order";
  for (const [index, { before_id, after_id }] of task.ordering.entries()) {
    if ([before_id, after_id].some((id) => kinds.get(id) === "change"))
      yield { path: ["ordering", index], message: timeless };
  }
  for (const [index, { until = "" }] of task.minefields.entries()) {
    if (kinds.get(until) === "change") yield { path: ["minefields", index, "until"], message: timeless };
  }
  for (const [index, name] of (typeof task.nothing_else === "object" ? task.nothing_else.except : []).entries()) {
    if (TARGET_KINDS.test(name) || /^[^/]+\.[^.]/.test(name)) continue;
    yield { path: ["nothing_else", "except", index], message: "must be a target, such as file:PATH, or SERVER.TOOL" };
  }
}

function* checkpointProblems(
  checkpoint: CheckpointFields,
  kinds: ReadonlyMap<string, string>,
): Generator<[field: string, message: string]> {
  const { probe, count, target, op, from, arg_predicate, equivalence_set = [] } = checkpoint;
  const message = probe && probeProblem(probe);
  if (message) yield ["probe", message];
  if (typeof count === "object" && (count.min ?? 0) > (count.max ?? Number.POSITIVE_INFINITY)) {
    yield ["count", "has a min above its max"];
  }
  if (from !== undefined && (op ?? "moved") !== "moved") yield ["from", "goes only with op: moved"];
  if (op === "removed" && checkpoint.after !== undefined) yield ["after", "does not go with op: removed. Use before"];
  if (op === "added" && checkpoint.before !== undefined) yield ["before", "does not go with op: added. Use after"];
  const makers: [field: string, id: string | undefined][] = [];
  for (const field of ["where", "before", "after"] as const) {
    const written = checkpoint[field];
    for (const pattern of patternsIn(written)) {
      if (pattern.form === "invalid") yield [field, pattern.problem];
      if (pattern.form === "matcher") makers.push([field, pattern.matcher.made_by]);
    }
    const top =
      written !== undefined &&
      target?.startsWith("file:") &&
      !/\.(?:jsonl?|ndjson)$|\*$/i.test(target) &&
      patternOf(written);
    const stray = top && top.form === "fields" && [...top.fields.keys()].find((key) => !FILE_WORDS.includes(key));
    if (stray) yield [field, `has the unknown key "${stray}".${didYouMean(stray, FILE_WORDS)}`];
  }
  for (const predicate of [arg_predicate, ...equivalence_set.map((tool) => tool.arg_predicate)]) {
    for (const { made_by } of Object.values(predicate?.must_match ?? {})) makers.push(["arg_predicate", made_by]);
  }
  for (const [field, id] of makers) {
    if (id === undefined || (id !== checkpoint.checkpoint_id && /^(?:tool_effect|change)$/.test(kinds.get(id) ?? "")))
      continue;
    yield [
      field,
      `made_by must name another tool_effect or change, and "${id}" is none.${didYouMean(id, [...kinds.keys()])}`,
    ];
  }
}

/** A file is text, or else a folder, a link, or a size with a hash. */
const FILE_WORDS = [...MATCHER_WORDS, "folder", "link", "size", "sha256"];

function* repeated<Key extends string>(parts: Record<Key, string>[], field: string, key: Key): Generator<Problem> {
  const seen = new Set<string>();
  for (const [index, { [key]: id }] of parts.entries()) {
    if (seen.has(id)) yield { path: [field, index, key], message: `"${id}" is used twice. Give each its own id` };
    seen.add(id);
  }
}

function probeProblem(probe: ProbeFields): string | undefined {
  const calls = probe.server_id ?? probe.tool_name ?? probe.arguments ?? probe.predicate;
  if (probe.command) return calls === undefined ? undefined : "is either a command or a tool call, not both";
  if (probe.env) return "has env, which needs a command";
  if (calls !== undefined && !(probe.server_id && probe.tool_name)) return "needs both server_id and tool_name";
  return undefined;
}
