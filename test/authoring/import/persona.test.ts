import { join } from "node:path";
import { expect, test } from "vitest";
import { planned, run } from "../../eval/harness/sales-suite.ts";
import { filesIn, writeFiles } from "../../suite/pack/packing.ts";
import { FILESYSTEM_SERVER, scratch } from "../../support/paths.ts";
import { imported } from "./importing.ts";

const STATE = [{ id: "c1", data: { "start_time.timestamp": 17, title: "周会" } }];
const TASKS = [
  {
    id: 1,
    query_type: "calendar_single_short",
    instruction: "Move the meeting kept in ${workdir} to Friday.",
    chains: ["calendar:list_events", "calendar:create_event"],
    context: { necessary_context: { room: "Attic" }, unnecessary_context: ["The lift is broken."] },
    sampled_contexts: { calendar: STATE },
    gt_annotation: { tool_calling_sequence: "List, then create.", summary: ["Calls `list_events`."] },
    gt: [
      { checkpoint_type: "personalized_search", GT_value: "周会" },
      {
        checkpoint_type: "operate",
        tool: "create_event",
        operate_type: "create",
        summary: "A Friday event exists.",
        context: [],
      },
    ],
  },
  { id: 2, instruction: "Unscorable.", gt_annotation: { summary: "" }, gt: [] },
  { id: "../3", instruction: "Odd.", gt_annotation: { summary: "One step." }, sampled_contexts: { "../x": [] } },
];

test("checkpoints become claims, and context and state reach a live run", async () => {
  const server = { command: process.execPath, args: [FILESYSTEM_SERVER, "${workdir}"] };
  const servers = { calendar: server, "--/x": server };
  const config = join(writeFiles(scratch(), { "reprise.yaml": { servers } }), "reprise.yaml");
  const { out, tasks, skipped } = await imported("persona", { "en.json": JSON.stringify(TASKS, null, 2) }, { config });
  expect(tasks[0]).toMatchObject({
    task_id: "1",
    servers_used: ["calendar"],
    context: { necessary: ["room: Attic"], distractors: ["The lift is broken."] },
    claims: [
      { text: "Calls `list_events`.", about: "calls" },
      { text: "周会", about: "answer" },
      { text: "A Friday event exists. (create with `create_event`)", about: "state" },
    ],
  });
  expect(skipped).toEqual([expect.stringMatching(/^en.json:\d\d: task 2 has no checkpoint/)]);
  expect(Object.keys(filesIn(join(out, "world")))).toEqual(["1/calendar.json", "3/x.json"]);
  const heard = [];
  const agent = planned({ 1: [["calendar__read_text_file", { path: "@/calendar.json" }]] }, heard);
  expect((await run({ suite: out, agent, mode: "live" })).verdicts["1#1"]).toBe("inconclusive");
  expect(JSON.parse(heard[0].result.content[0].text)).toEqual(STATE);
});
