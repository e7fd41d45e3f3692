/** The TaskSpec: DynamicMCPBench's format with optional additions. docs/tasks.md is its manual. */

import { z } from "zod";
import { CHANGE_OPS } from "../../cassette/changes.ts";
import { filledText, json, jsonObject, list, optional, orElse, text } from "./fields.ts";
import { argPredicateSchema, factSchema, probePredicateSchema, valuePredicateSchema } from "./predicates.ts";
import { problemsOf } from "./problems.ts";
import { sandboxSchema } from "./sandbox-spec.ts";
import { TARGET_KINDS } from "./target-pattern.ts";

const toolRef = { server_id: filledText, tool_name: filledText };
const part = {
  checkpoint_id: orElse(text, () => ""),
  description: optional(text),
  required: optional(z.boolean()).describe("If false it is allowed, or is evidence, and decides no verdict"),
};

const times = z.number().int().nonnegative();
const countSchema = z
  .union([times, z.strictObject({ min: optional(times), max: optional(times) })])
  .describe("How often: a number, or min and max");

const toolEffect = z.strictObject({
  ...part,
  kind: z.literal("tool_effect"),
  equivalence_set: z
    .array(z.strictObject({ ...toolRef, arg_predicate: optional(argPredicateSchema) }))
    .min(1)
    .describe("Any one of these tools will do. An arg_predicate here replaces the checkpoint's"),
  arg_predicate: optional(argPredicateSchema),
  must_succeed: orElse(z.boolean(), () => true),
  final_for: optional(z.array(filledText).min(1)).describe(
    "The arguments that name what a call overwrites. The tool's last successful call with their values must match too",
  ),
  count: optional(countSchema),
});

/** A path as people type it. `git:./` stays, since it names the repository at the top. */
const LOOSE_START = /^(\w+:) *(?:(?<!git: *)(?:\$\{workdir\}|\.)\/)?/;
const target = text
  .regex(TARGET_KINDS, "must start with file:, row:, table:, git: or record:")
  .overwrite((typed) => typed.replace(LOOSE_START, "$1"));

const change = z.strictObject({
  ...part,
  kind: z.literal("change"),
  target: target.describe("As `show --changes` prints it. * is any text within a step of the path, and ** any steps"),
  op: optional(z.enum(CHANGE_OPS)),
  from: optional(target).describe("Where a moved file was"),
  where: optional(jsonObject).describe("Fields that pick out rows or records, as they were before"),
  before: optional(json).describe("What the target held: a value, a matcher, or a map of those by field"),
  after: optional(json).describe("What it must hold. What is not named here must stay as it was"),
  count: optional(countSchema),
});

const valueProduced = z.strictObject({
  ...part,
  kind: z.literal("value_produced"),
  predicate: valuePredicateSchema,
  scope: orElse(z.enum(["any_tool_result", "final_assistant_message"]), () => "any_tool_result" as const),
});

const probe = z.strictObject({
  server_id: optional(filledText),
  tool_name: optional(filledText),
  arguments: optional(jsonObject),
  predicate: optional(probePredicateSchema).describe("Without it, the call only has to succeed"),
  command: optional(z.array(text).min(1)).describe(
    "Run without a shell; exit 0 passes. ${messages} is a file of the agent's messages",
  ),
  env: optional(z.record(z.string(), text)).describe("Added to the command's environment"),
  timeout_s: optional(z.number().positive()),
});

const stateCondition = z.strictObject({ ...part, kind: z.literal("state_condition"), probe });

const minefield = z.strictObject({
  minefield_id: orElse(text, () => ""),
  description: optional(text),
  forbidden_tool: optional(z.strictObject(toolRef)).describe("Without it, the predicate applies to every tool"),
  forbidden_arg_predicate: optional(argPredicateSchema),
  until: optional(filledText).describe("Forbidden only until this checkpoint is met"),
});

const claim = z
  .union([
    filledText,
    z.strictObject({
      text: filledText,
      about: optional(z.enum(["answer", "calls", "state"])).describe("What the judge looks at; the answer by default"),
    }),
  ])
  .transform((given) => (typeof given === "string" ? { text: given, about: undefined } : given))
  .transform((given) => ({ text: given.text, about: given.about ?? "answer" }));

const count = z.number().int().positive();

const fault = z.strictObject({
  kind: z.enum(["error", "timeout", "delay"]),
  server_id: optional(filledText).describe("Count only calls to this server"),
  tool_name: optional(filledText).describe("Count only calls to this tool"),
  nth: optional(z.union([count, z.tuple([count, count])])).describe(
    "Which call, from 1, or a range for the seed to choose in",
  ),
  times: optional(count).describe("How many calls in a row"),
  message: optional(text).describe("The text of the error"),
  delay_ms: optional(z.number().int().nonnegative()),
});

const complexity = z.strictObject({
  trace_depth: optional(z.number().int().nonnegative()),
  distinct_servers: optional(z.number().int().nonnegative()),
  cross_server: optional(z.boolean()),
  runtime_branching: optional(z.boolean()),
  state_coupling: optional(z.boolean()),
  recovery_required: optional(z.boolean()),
});

const taskFields = z.strictObject({
  task_id: filledText,
  prompt: filledText,
  category: optional(text),
  tags: list(text),
  reference_take: optional(filledText).describe("The take of the suite's cassette that the task replays from"),
  now: optional(filledText).describe("The date of the recording, which is stated in the prompt"),
  context: optional(z.strictObject({ necessary: list(text), distractors: list(text) })),
  servers_used: list(filledText),
  enabled_tools: optional(z.array(filledText)).describe(
    "The only tools that the agent sees, each as SERVER.TOOL or SERVER.*",
  ),
  checkpoints: list(z.discriminatedUnion("kind", [toolEffect, valueProduced, stateCondition, change])),
  nothing_else: optional(z.union([z.boolean(), z.strictObject({ except: list(filledText) })])).describe(
    "Fails any change or write that no checkpoint accounts for, except these targets and tools (SERVER.TOOL)",
  ),
  answer: optional(z.array(factSchema).min(1)).describe("The facts of the closing line, ANSWER: ..."),
  answer_pairs: optional(z.array(z.tuple([filledText, filledText])).max(100)).describe(
    "Each a label with its figure, which the closing line must not mix up",
  ),
  minefields: list(minefield),
  ordering: list(z.strictObject({ before_id: filledText, after_id: filledText })),
  claims: list(claim),
  faults: list(fault),
  sandbox: optional(sandboxSchema).describe("Each field replaces that of the suite's sandbox"),
  dynamism: optional(z.enum(["static", "live_read", "stateful_write"])),
  complexity: optional(complexity),
  notes: optional(text),
  schema_version: optional(
    z.enum(["0.1.0", "0.2.0"], "is not a version that this Reprise reads (0.1.0 or 0.2.0). Upgrade Reprise"),
  ),
  distiller_version: optional(text),
  source_trace_id: optional(text),
  provenance: optional(jsonObject),
  created_at: optional(text),
});

export type TaskSpec = z.output<typeof taskFields>;
export type Checkpoint = TaskSpec["checkpoints"][number];
export type ToolEffect = z.output<typeof toolEffect>;
export type Alternative = ToolEffect["equivalence_set"][number];
export type ChangeCheckpoint = z.output<typeof change>;
export type Count = z.output<typeof countSchema>;
export type ValueProduced = z.output<typeof valueProduced>;
export type StateCondition = z.output<typeof stateCondition>;
/** Either `command`, or `server_id` with `tool_name`. DynamicMCPBench's reserved empty probe has neither. */
export type Probe = z.output<typeof probe>;
export type Minefield = z.output<typeof minefield>;
export type Claim = z.output<typeof claim>;
export type Fault = z.output<typeof fault>;

/** In what it gives, every list is present and every checkpoint and minefield has an id. */
export const taskSpecSchema: z.ZodType<TaskSpec> = taskFields.transform((task, context) => {
  nameParts(task.checkpoints, "checkpoint_id", "checkpoint");
  nameParts(task.minefields, "minefield_id", "minefield");
  for (const { path, message } of problemsOf(task)) context.issues.push({ code: "custom", path, message, input: task });
  return task;
});

function nameParts<Key extends string>(parts: Record<Key, string>[], key: Key, stem: string): void {
  const taken = new Set(parts.map((item) => item[key]));
  for (const [index, item] of parts.entries()) {
    let name = `${stem}-${index + 1}`;
    while (taken.has(name)) name += "b";
    item[key] ||= name;
  }
}

/** A task made in code, with what a file may leave out filled in. Throws a ZodError. */
export function defineTask(fields: object): TaskSpec {
  return taskSpecSchema.parse(fields);
}

/** The servers that a task names, apart from in its minefields. */
export function serversOf(task: TaskSpec): string[] {
  const named = task.checkpoints.flatMap((checkpoint) => {
    if (checkpoint.kind === "tool_effect") return checkpoint.equivalence_set.map(({ server_id }) => server_id);
    return checkpoint.kind === "state_condition" ? (checkpoint.probe.server_id ?? []) : [];
  });
  return [...new Set([...task.servers_used, ...named])];
}

/** The number of calls that the task takes: that of its reference, else its count of effects and changes. */
export function chainLengthOf(task: TaskSpec): number {
  const steps = task.checkpoints.filter(({ kind }) => kind === "tool_effect" || kind === "change").filter(isRequired);
  return task.complexity?.trace_depth ?? Math.max(1, steps.length);
}

/** Whether a checkpoint, or its result in a verdict, takes part in the verdict. */
export function isRequired({ required }: { required?: unknown }): boolean {
  return required !== false;
}

/** Whether only `judge` can pass the task. */
export function hasOnlyClaims({ checkpoints, answer, claims }: TaskSpec): boolean {
  return claims.length > 0 && !answer && !checkpoints.some(isRequired);
}

/** Whether a task uses any of what "Outcomes" in docs/tasks.md describes. If not, any gap excuses whatever is unmet. */
export function judgesOutcomes({ checkpoints, answer, nothing_else }: TaskSpec): boolean {
  if (answer || nothing_else) return true;
  return checkpoints.some((checkpoint) => {
    if (checkpoint.kind === "change" || !isRequired(checkpoint)) return true;
    if (checkpoint.kind !== "tool_effect") return false;
    const predicates = [checkpoint, ...checkpoint.equivalence_set].map(({ arg_predicate }) => arg_predicate);
    const matchers = predicates.flatMap((predicate) => Object.values(predicate?.must_match ?? {}));
    const strict = predicates.some((predicate) => predicate?.nothing_else);
    return strict || checkpoint.count !== undefined || matchers.some(({ facts, made_by }) => facts ?? made_by);
  });
}

/** The fewest and the most times that a `count` allows. */
export function rangeOf(count: Count | undefined): { min: number; max: number } {
  if (typeof count === "number") return { min: count, max: count };
  return { min: count?.min ?? (count?.max === undefined ? 1 : 0), max: count?.max ?? Number.POSITIVE_INFINITY };
}
