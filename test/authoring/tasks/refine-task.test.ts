import { join } from "node:path";
import { expect, test } from "vitest";
import { refineTask } from "../../../src/authoring/tasks/refine-task.ts";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { defineTask } from "../../../src/scoring/task/task-spec.ts";
import { recordedSuite, TOTAL } from "../../eval/harness/sales-suite.ts";
import { endpoint } from "../../eval/model/endpoint.ts";

test("an edit stands only if the take still passes and the task still asks for its write", async () => {
  const log = readCassette(join(await recordedSuite(), "suite.cassette"), (cassette) =>
    cassette.takeLog(cassette.take("total#1")),
  );
  const draft = defineTask({
    ...TOTAL,
    checkpoints: TOTAL.checkpoints.slice(0, 2),
    ordering: [{ before_id: "read", after_id: "write" }],
  });
  const tool = (tool_name) => ({ server_id: "fs", tool_name, reason: "r" });
  const json = {
    drop: ["write", "read", "absent"].map((checkpoint_id) => ({ checkpoint_id, reason: "r" })),
    alternatives: ["edit_file", "invented"].map((name) => ({ checkpoint_id: "write", ...tool(name) })),
    answer_facts: [{ spellings: ["9999"], reason: "r" }],
    minefields: [tool("move_file"), tool("write_file")],
  };
  const { task, changes } = await refineTask(draft, [log], (await endpoint([{ json }])).model);
  expect(changes).toEqual(["Dropped read: r", "Allowed fs.edit_file for write: r", "Forbade fs.move_file: r"]);
  expect(task).toMatchObject({
    ordering: [],
    checkpoints: [{ checkpoint_id: "read", required: false }, { checkpoint_id: "write" }],
    minefields: [{ minefield_id: "minefield-1" }],
  });
});
