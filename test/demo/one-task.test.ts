import { expect, test } from "vitest";
import { recordReplayCheck } from "./one-task.ts";

test("offline, an agent that works in another order passes and a careless one fails with the reason", async () => {
  const { reordered, careless } = await recordReplayCheck(() => {});
  expect(reordered).toMatchObject({ code: 0, stdout: expect.stringMatching(/^pass/) });
  expect(careless).toMatchObject({ code: 1, stdout: expect.stringMatching(/^fail[\s\S]*report.*write_file/) });
});
