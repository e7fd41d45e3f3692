import { didYouMean } from "../../base/document/likely.ts";
import { requirementsOf } from "../../scoring/check/requirements.ts";
import { matchOf } from "../../scoring/task/argument-match.ts";
import { inOrder } from "../../scoring/task/order-graph.ts";
import { regexOf } from "../../scoring/task/regex/regex.ts";
import { isRequired, type TaskSpec } from "../../scoring/task/task-spec.ts";
import { patternsIn } from "../../scoring/task/value-pattern.ts";
import { error, type Finding } from "./finding.ts";
import { toolUses } from "./task-parts.ts";

/** The faults that show in a task alone. */
export function* lintStructure(task: TaskSpec): Generator<Finding> {
  const ids = new Set(task.checkpoints.map(({ checkpoint_id }) => checkpoint_id));
  function* dangling(id: string | undefined, path: Finding["path"]): Generator<Finding> {
    if (id !== undefined && !ids.has(id))
      yield error("dangling-id", path, `There is no checkpoint "${id}".${didYouMean(id, ids)}`);
  }
  for (const [index, { before_id, after_id }] of task.ordering.entries()) {
    yield* dangling(before_id, ["ordering", index, "before_id"]);
    yield* dangling(after_id, ["ordering", index, "after_id"]);
  }
  yield* cycle(task);
  for (const [index, { until, forbidden_tool, forbidden_arg_predicate }] of task.minefields.entries()) {
    yield* dangling(until, ["minefields", index, "until"]);
    if (forbidden_tool || matchOf(forbidden_arg_predicate).size > 0) continue;
    yield error(
      "empty-minefield",
      ["minefields", index],
      "It can never trip. Give forbidden_tool or forbidden_arg_predicate.",
    );
  }
  for (const [index, checkpoint] of task.checkpoints.entries()) {
    const path = ["checkpoints", index];
    if (checkpoint.kind === "value_produced") {
      yield* badRegex(checkpoint.predicate.regex, [...path, "predicate", "regex"]);
      if (requirementsOf(checkpoint.predicate, true).length > 0) continue;
      yield error("empty-predicate", path, "Nothing can meet it. Give contains_all, contains_any or regex.");
    } else if (checkpoint.kind === "state_condition") {
      const { command, tool_name, predicate } = checkpoint.probe;
      yield* badRegex(predicate?.regex, [...path, "probe", "predicate", "regex"]);
      if (!command && !tool_name)
        yield error("empty-probe", path, "Its probe needs a command, or server_id and tool_name.");
    } else if (checkpoint.kind === "change") {
      for (const pattern of [checkpoint.where, checkpoint.before, checkpoint.after].flatMap((written) => [
        ...patternsIn(written),
      ]))
        if (pattern.form === "matcher") yield* badRegex(pattern.matcher.regex, path);
    } else if (task.enabled_tools && isRequired(checkpoint)) {
      const enabled = checkpoint.equivalence_set.some((tool) =>
        [tool.tool_name, "*"].some((name) => task.enabled_tools?.includes(`${tool.server_id}.${name}`)),
      );
      if (!enabled) yield error("hidden-tool", path, "None of its tools is in enabled_tools, so no agent can meet it.");
    }
  }
  for (const { path, predicate } of toolUses(task)) {
    for (const { regex } of Object.values(predicate?.must_match ?? {})) yield* badRegex(regex, path);
  }
}

function* badRegex(source: string | undefined, path: Finding["path"]): Generator<Finding> {
  const problem = source === undefined ? undefined : regexOf(source).problem;
  if (problem) yield error("bad-regex", path, `The regex /${source}/ has ${problem}.`);
}

/** What is left after sorting from both ends lies on a cycle, or between two. */
function* cycle({ ordering }: TaskSpec): Generator<Finding> {
  const reversed = ordering.map(({ before_id, after_id }) => ({ before_id: after_id, after_id: before_id }));
  const sorted = new Set([...inOrder(ordering), ...inOrder(reversed)]);
  const caught = new Set(ordering.map(({ before_id }) => before_id).filter((id) => !sorted.has(id)));
  if (caught.size > 0)
    yield error(
      "order-cycle",
      ["ordering"],
      `No run can keep this order: it has a cycle through ${[...caught].join(", ")}.`,
    );
}
