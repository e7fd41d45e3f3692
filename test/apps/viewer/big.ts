import { join } from "node:path";
import { writeCassette } from "../../../src/cassette/cassette-writer.ts";
import { madeUpTake } from "../../support/made-up-cassette.ts";
import { madeUpRun } from "../../support/made-up-run.ts";
import { scratch } from "../../support/paths.ts";

/** Three attempts at each task, with made-up results. */
export function bigRun(attempts: number) {
  return madeUpRun(scratch(), {
    tasks: Array.from({ length: attempts / 3 }, (_, index) => ({
      task_id: `task-${String(index + 1).padStart(5, "0")}`,
      category: `category-${index % 15}`,
      chain_length: 1 + (index % 8),
    })),
    result: (_, attempt, index) =>
      (index * attempt) % 7 === 3 ? { verdict: "fail", failure_modes: ["tool_blindness"] } : {},
  });
}

/** Answers of 2 KB, a thousand to a take. */
export function bigCassette(exchanges: number) {
  const path = join(scratch(), "big.cassette");
  writeCassette(path, (cassette) => {
    for (let done = 0; done < exchanges; done += 1000) {
      cassette.transaction(() => {
        const take = madeUpTake(cassette);
        for (let number = done + 1; number <= done + 1000; number++)
          take.call("get_item", { key: `item-${number}` }, `value-${number}; ${"lorem ipsum ".repeat(165)}`);
      });
    }
  });
  return path;
}
