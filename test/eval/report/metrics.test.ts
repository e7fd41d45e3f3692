import { describe, expect, it } from "vitest";
import { metrics } from "../../../src/eval/report/metrics.ts";
import { byText } from "../../../src/eval/report/results.ts";
import { clusteredWilson, pairedInterval, signTest, wilson } from "../../../src/eval/report/statistics.ts";
import { seeded } from "../../support/random.ts";

const VERDICTS = { p: "pass", f: "fail", i: "inconclusive", e: "error" };
const attemptsOf = (rows) =>
  rows.flatMap((row, task) =>
    [...row].flatMap((mark, index) =>
      VERDICTS[mark] ? [{ task_id: `t${task}`, attempt: index + 1, verdict: VERDICTS[mark] }] : [],
    ),
  );

describe("metrics", () => {
  it("gives MCPMark's figures for 73, 73, 75 and 71 passes of 127", () => {
    const attempts = [73, 73, 75, 71].flatMap((passes, index) =>
      Array.from({ length: 127 }, (_, task) => ({
        task_id: `t${task}`,
        attempt: index + 1,
        verdict: task < passes ? "pass" : "fail",
      })),
    );
    expect(metrics(attempts)).toMatchObject({
      tasks: 127,
      k: 4,
      pass_at_1: 0.5748,
      pass_at_1_std: 0.0111,
      pass_at_k: 0.5906,
      pass_hat_k: 0.5591,
    });
    expect(metrics(seeded(1).shuffle(attempts))).toEqual(metrics(attempts));
  });

  it("counts what is not the agent's failure only in the upper bounds", () => {
    const tasks = ["t0", "t1", "t2", "t3", "t4"];
    expect(metrics(attemptsOf(["pp", "pi", "ef", "ff"]), { tasks, k: 2 })).toMatchObject({
      pass_at_1: 0.3,
      pass_at_1_upper: 0.7,
      pass_at_k: 0.4,
      pass_at_k_upper: 0.8,
      pass_hat_k: 0.2,
      pass_hat_k_upper: 0.6,
      verdicts: { pass: 3, fail: 3, inconclusive: 1, error: 1, missing: 2 },
    });
  });

  it("numbers attempts that have no number, and lets a later record replace an earlier one", () => {
    const lines = ["pass", "fail", "pass"].map((verdict) => ({ task_id: "a", verdict }));
    expect(metrics(lines)).toMatchObject({ k: 3, pass_hat_k: 0 });
    expect(metrics([...lines, { task_id: "a", attempt: 2, verdict: "pass" }]).pass_hat_k).toBe(1);
  });

  it("gives zeros for nothing, and refuses what is no attempt", () => {
    expect(metrics([])).toMatchObject({ tasks: 0, pass_at_1: 0, pass_hat_k: 0, pass_hat_k_ci: [0, 1] });
    expect(() => metrics([{ task_id: "a", verdict: "ok" }])).toThrow(/"ok"/);
    expect(() => metrics([{ task_id: "a", attempt: 0, verdict: "pass" }])).toThrow(/from 1/);
  });
});

describe("statistics", () => {
  it("matches known values", () => {
    expect(wilson(0.5, 100)).toEqual([0.4038, 0.5962]);
    expect(wilson(1, 10)).toEqual([0.7225, 1]);
    expect([signTest(0, 0), signTest(6, 0), signTest(2, 8), signTest(5, 5)]).toEqual([1, 0.03125, 0.1094, 1]);
    expect(signTest(1050, 950)).toBeCloseTo(0.0268, 3);
    expect(pairedInterval(0, 0, 8)).toEqual([-0.196, 0.196]);
  });

  it("covers the true pass@1 about 95 times in 100 when tasks differ in difficulty", () => {
    const { next } = seeded(7);
    let covered = 0;
    for (let trial = 0; trial < 2000; trial++) {
      const shares = Array.from({ length: 40 }, () => {
        const ease = next() ** 2;
        return [0, 1, 2, 3].filter(() => next() < ease).length / 4;
      });
      const [low, high] = clusteredWilson(shares, 4);
      if (low <= 1 / 3 && 1 / 3 <= high) covered++;
    }
    expect(covered / 2000).toBeGreaterThan(0.93);
    expect(covered / 2000).toBeLessThan(0.97);
  });
});

it("sorts names by their numbers, the same from any order", () => {
  const sorted = ["", "1-2", "5+", "t", "t-2", "t-10", "t-10a", "t-19", "t-100", "t-x", "t2", "t02", "t10", "u"];
  for (let seed = 0; seed < 20; seed++) expect(seeded(seed).shuffle(sorted).sort(byText)).toEqual(sorted);
});
