import { expect, test } from "vitest";
import { check } from "../../../src/scoring/check/check.ts";
import { parseTasks } from "../../../src/scoring/task/task-text.ts";
import { call, effect, madeUpLog } from "../../support/made-up-log.ts";

const taskOf = (fields) =>
  parseTasks("task.json", JSON.stringify({ task_id: "t", prompt: "Do it.", ...fields }))[0].task;
const closing = (must_include) => taskOf({ checkpoints: [effect("close", "jira.close", { must_include })] });
const verdictOf = (args, task, secrets?) => {
  const log = madeUpLog([call("jira.close", args)]);
  return check({ ...log, secrets: secrets && new Map(Object.entries(secrets)) }, task);
};
const HIDDEN = { issue: "${secret:PROJECT}-12" };

test("a hidden value is judged as it was written, where it is still known", () => {
  const secrets = { "${secret:PROJECT}": "INFRASTRUCTURE" };
  expect(verdictOf(HIDDEN, closing({ issue: "INFRASTRUCTURE-12" }), secrets).verdict).toBe("pass");
  expect(verdictOf({ issue: "INFRASTRUCTURE-12" }, closing(HIDDEN), secrets).verdict).toBe("pass");
  const wrong = verdictOf(HIDDEN, closing({ issue: "APPLICATIONS-12" }), secrets);
  expect(wrong.verdict).toBe("fail");
  expect(JSON.stringify(wrong)).not.toContain("INFRASTRUCTURE");
});

test("where it is not known, it makes no run fail that it could explain", () => {
  for (const [args, wanted] of [
    [HIDDEN, { issue: "INFRASTRUCTURE-12" }],
    [{ issue: "INFRASTRUCTURE-12" }, HIDDEN],
    [
      { ...HIDDEN, password: "${secret:password#1}" },
      { issue: "INFRASTRUCTURE-12", password: "pin" },
    ],
  ]) {
    expect(verdictOf(args, closing(wanted))).toMatchObject({
      verdict: "inconclusive",
      reason: expect.stringMatching(/hides PROJECT.*redact\.keep/),
    });
  }
  const answered = madeUpLog([], { answer: "ANSWER: ${secret:PROJECT}-12" });
  expect(check(answered, taskOf({ answer: ["INFRASTRUCTURE-12"] })).verdict).toBe("inconclusive");
});

test("it excuses nothing else", () => {
  for (const [args, wanted] of [
    [{ issue: "${secret:PROJECT}-13" }, { issue: "INFRASTRUCTURE-12" }],
    [
      { ...HIDDEN, state: "open" },
      { issue: "INFRASTRUCTURE-12", state: "closed" },
    ],
    [{ issue: "OPERATIONS-12", auth: "${secret:TOKEN}" }, { issue: "INFRASTRUCTURE-12" }],
    [{ auth: "any other value" }, { auth: "${secret:TOKEN}" }],
  ]) {
    expect(verdictOf(args, closing(wanted)).verdict).toBe("fail");
  }
});
