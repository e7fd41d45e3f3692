// Answers as tau-bench's airline did in published runs. Usage: airline-server.js RUNS TOOLS TASK TRIAL
// It gives that trial's results, and for any other read the result that some run got, by preference before any write.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [runsFile, toolsFile, task, trial] = process.argv.slice(2);
const runs = readFileSync(runsFile, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const listed = JSON.parse(readFileSync(toolsFile, "utf8"));
const tools = listed.tools ?? listed;
const isRead = ({ tool }) => tools.find(({ name }) => name === tool).annotations.readOnlyHint;
const keyOf = (tool, args) => JSON.stringify([tool, Object.entries(args).sort()]);

const own = runs.find((run) => run.task === Number(task) && run.trial === Number(trial)).calls;
const atStart = runs.flatMap(({ calls }) => calls.filter((_, at) => calls.slice(0, at + 1).every(isRead)));
const reads = runs.flatMap(({ calls }) => calls.filter(isRead));
// After a write, a reservation reads as that write's result showed it.
const afterWrites = own
  .filter((call) => !isRead(call) && call.result.startsWith("{"))
  .map(({ result }) => ({
    tool: "get_reservation_details",
    arguments: { reservation_id: JSON.parse(result).reservation_id },
    result,
  }));
const known = new Map(
  [...reads, ...atStart, ...own, ...afterWrites].map((call) => [keyOf(call.tool, call.arguments), call.result]),
);

let turn = 0;
function call({ name, arguments: args = {} }) {
  const isNext =
    own[turn] && keyOf(own[turn].tool, own[turn].arguments) === keyOf(name, args) && process.env.AIRLINE_AT === "start";
  const text = isNext ? own[turn++].result : (known.get(keyOf(name, args)) ?? "Error: not found");
  return { content: [{ type: "text", text }], isError: text.startsWith("Error") };
}

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "airline", version: "1" },
  }),
  "tools/list": () => ({ tools }),
  "tools/call": call,
};
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: methods[method]?.(params) ?? {} }));
}
