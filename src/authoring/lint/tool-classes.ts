import { changesIn } from "../../cassette/changes.ts";
import type { TakeLog } from "../../cassette/records.ts";
import type { Rules } from "../../mcp/tools/rules.ts";
import { Trace } from "../../scoring/check/trace.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { type Finding, warning } from "./finding.ts";

/** Under `nothing_else`, a stray call to a tool of unknown class leaves the verdict open, unless its server is local. */
export function* lintClasses(task: TaskSpec, reference: TakeLog, rules: Rules): Generator<Finding> {
  if (!task.nothing_else) return;
  const trace = new Trace(reference, rules);
  const local = changesIn(reference.events)?.servers ?? [];
  const listed = [...trace.definitions].flatMap(([server, tools]) =>
    [...tools.keys()].map((tool) => ({ server, tool })),
  );
  const unknown = [...listed, ...trace.calls].filter(
    ({ server, tool }) => !local.includes(server) && trace.effectOf(server, tool) === "unknown",
  );
  const names = [...new Set(unknown.map(({ server, tool }) => `${server}.${tool}`))];
  if (names.length === 0) return;
  const cure = `Settle each in reprise.yaml, as with tools: { ${JSON.stringify(names[0])}: { effect: write } } or effect: read`;
  const message = `Nothing says whether these tools read or write, so a stray call to one is inconclusive: ${names.join(", ")}. ${cure}.`;
  yield warning("unknown-class", ["nothing_else"], message);
}
