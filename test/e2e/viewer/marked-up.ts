import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeCassette } from "../../../src/cassette/cassette-writer.ts";
import { madeUpRun } from "../../support/made-up-run.ts";
import { scratch } from "../../support/paths.ts";

/** Its addresses are on a name that never resolves, so even a broken page reaches nobody. */
export const MARKUP = `</script><script>planted=1</script><b><img src=//planted.invalid/a onerror=planted=1><a href=javascript:planted=1>`;

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const text = (field) => `${field} ${MARKUP}"'>`;

/** A run and its suite, in which all that a tool, an agent, a judge or a pack can write holds markup. */
export function markedUp() {
  const [task_id, server, tool, take, id] = ["task", "server", "tool", "take", "checkpoint"].map(text);
  const ref = { server_id: server, tool_name: tool };
  const description = text("description");
  const arg_predicate = { must_include: { [text("key")]: text("wanted") } };
  const spec = {
    task_id,
    prompt: text("prompt"),
    category: text("category"),
    reference_take: take,
    claims: [text("claim")],
    answer: [text("fact")],
    nothing_else: true,
    checkpoints: [{ checkpoint_id: id, description, kind: "tool_effect", equivalence_set: [ref], arg_predicate }],
    minefields: [
      { minefield_id: text("minefield"), description, forbidden_tool: { ...ref, tool_name: text("other") } },
    ],
  };
  const content = [
    { type: "text", text: text("result") },
    { type: "text", text: JSON.stringify({ [text("key")]: [text("value")] }) },
    { type: "image", mimeType: "image/png", data: PIXEL },
    { type: "image", mimeType: "image/png", data: `//planted.invalid/b.png${MARKUP}` },
    { type: "image", mimeType: "image/svg+xml", data: btoa("<svg onload='planted=1'/>") },
    { type: "resource_link", uri: "http://planted.invalid/c", name: text("link") },
    { type: "resource", resource: { uri: "ui://page", mimeType: "text/html", text: text("html") } },
  ];
  const nearest = { take, exchange: 0, path: text("path"), recorded: text("recorded"), asked: text("asked") };
  const step = (field) => text(field).replaceAll("/", "%2F");
  const changes = [
    { target: `file:${text("file")}`, op: "added", after: text("line") },
    {
      target: `row:db/${step("table")}/${step("row")}`,
      op: "changed",
      before: { [text("column")]: 1 },
      after: { [text("column")]: text("cell") },
    },
    {
      target: `git:./commit/${step("branch")}/1`,
      op: "added",
      after: { message: text("message"), files: { [text("path")]: "added" } },
    },
  ];
  const record = (path) =>
    writeCassette(path, (cassette) => {
      const own = cassette.startTake({ origin: "record", name: take, world: text("world"), taskId: task_id });
      const place = { take: own.id, connection: cassette.openConnection({ take: own.id, server }).id };
      const exchange = (method, params, answer, outcome = { served: "live" }) => {
        const bytes = (body) => Buffer.from(JSON.stringify({ jsonrpc: "2.0", id: 1, ...body }));
        const request = cassette.append({ ...place, kind: "request", exchange: 0, bytes: bytes({ method, params }) });
        cassette.append({ ...place, kind: "answer", exchange: request, bytes: bytes(answer), ...outcome });
      };
      const call = { name: tool, arguments: { [text("key")]: text("argument") } };
      exchange("tools/list", {}, { result: { tools: [{ name: tool, description }] } });
      exchange("tools/call", call, { result: { content } });
      exchange(
        "tools/call",
        call,
        { error: { code: 1, message: text("error") } },
        { served: "miss", note: { detail: text("detail"), nearest } },
      );
      cassette.addEvent(own, { type: "changes", servers: [], changes });
      cassette.addEvent(own, { type: "failure", cause: text("cause") });
      cassette.endTake(own, { answer: text("answer") });
    });

  const folder = scratch();
  const suite = join(folder, "suite");
  mkdirSync(join(suite, "tasks"), { recursive: true });
  writeFileSync(join(suite, "tasks/task.json"), JSON.stringify(spec));
  record(join(suite, "suite.cassette"));
  const reason = text("reason");
  const run = madeUpRun(join(folder, "run"), {
    tasks: [{ task_id, prompt: spec.prompt, category: spec.category, servers: [server], spec }],
    manifest: { agent: text("agent"), k: 1 },
    result: () => ({
      take,
      verdict: "fail",
      cost: 1,
      error: text("error"),
      failure_modes: [text("mode")],
      checkpoints: [
        { id, passed: false, reason, nearest: { seq: 3, argument: text("key"), expected: reason, actual: reason } },
        {
          id: "answer",
          passed: false,
          answer: {
            closing_line: text("closing"),
            facts: [{ fact: text("fact"), held: false }],
            rivals: [text("rival")],
          },
        },
      ],
      extras: [{ hit: true, reason, targets: changes.map(({ target }) => target) }],
    }),
  });
  record(join(run, "run.cassette"));
  const judgment = {
    format: 1,
    take,
    task_id,
    model: text("judge"),
    claims: [{ text: text("claim"), about: "answer", score: 0.5, reason }],
    failure_modes: [{ mode: text("mode"), explanation: reason }],
    second_opinions: [{ checkpoint_id: id, met: true, reason }],
  };
  writeFileSync(join(run, "judgments.jsonl"), `${JSON.stringify(judgment)}\n`);
  return { run, suite };
}
