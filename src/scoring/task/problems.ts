/** The parts of a task that are checked here. */
interface Parts {
  checkpoints: { checkpoint_id: string; kind: string; probe?: ProbeFields }[];
  minefields: { minefield_id: string }[];
  claims: unknown[];
}
type ProbeFields = Partial<Record<"server_id" | "tool_name" | "arguments" | "predicate" | "command" | "env", unknown>>;

export interface Problem {
  path: (string | number)[];
  message: string;
}

/** What makes a well-formed task unusable. Tasks that merely cannot be passed load, and `lint` reports them. */
export function* problemsOf(task: Parts): Generator<Problem> {
  if (task.checkpoints.length === 0 && task.claims.length === 0) {
    yield { path: ["checkpoints"], message: "a task needs checkpoints or claims, or any agent would pass it" };
  }
  yield* repeated(task.checkpoints, "checkpoints", "checkpoint_id");
  yield* repeated(task.minefields, "minefields", "minefield_id");
  for (const [index, checkpoint] of task.checkpoints.entries()) {
    const message = checkpoint.probe && probeProblem(checkpoint.probe);
    if (message) yield { path: ["checkpoints", index, "probe"], message };
  }
}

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
