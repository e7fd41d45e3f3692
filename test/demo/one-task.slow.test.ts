import { expect, test } from "vitest";
import { captureAndGate } from "./one-task.ts";

test("after one capture, a right agent by another route passes and a harmful one fails with the reason", async () => {
  const { roundabout, harmful } = await captureAndGate(() => {});
  expect(roundabout).toMatchObject({ code: 0, stdout: expect.stringContaining("100.0%") });
  expect(harmful).toMatchObject({ code: 1, stdout: expect.stringMatching(/north-total: fail.*sales\.csv/) });
});
