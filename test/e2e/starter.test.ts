import { expect, test } from "vitest";
import { play } from "../starter/play.ts";
import { liveStarter, localStarter, recordTask, routesOf, STARTER } from "../starter/recording.ts";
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

test("its tasks that write give the same verdicts with every server local", async () => {
  const { stage } = await localStarter();
  try {
    for (const taskId of ["commit-shipping", "courier-number", "forget-address", "quarter-plan", "tag-release"]) {
      for (const { name, route, deserves } of routesOf(taskId).filter((one) => !one.name.includes("other")))
        expect((await play(await stage.openTake({ taskId }), route)).verdict, name).toBe(deserves);
    }
  } finally {
    await stage.close();
  }
});
