import { expect, test } from "vitest";
import { liveStarter, recordTask, STARTER } from "../starter/recording.ts";
import { ROUTES } from "../starter/routes.js";
import { shownCalls } from "../support/cli.ts";

test("the real servers give the starter's routes the verdicts and the answers that its cassette holds", async () => {
  const { suite, stage } = await liveStarter();
  try {
    for (const taskId of Object.keys(ROUTES)) expect(await recordTask(stage, taskId)).toEqual([]);
  } finally {
    await stage.close();
  }
  const shipped = (await shownCalls(STARTER)).filter(({ take }) => take.split(".")[0] in ROUTES);
  const fresh = await shownCalls(suite);
  const answers = (calls) => calls.map(({ take, tool, result }) => [take, tool, result]);
  expect(answers(fresh)).toEqual(answers(shipped));
});
