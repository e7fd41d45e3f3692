/** Records one run against a suite's live servers, distills it, and scores other runs offline or live. */
import { addTask, suiteToExtend } from "../../src/authoring/tasks/add-task.ts";
import { distillTakes } from "../../src/authoring/tasks/distill-takes.ts";
import { CassetteReader } from "../../src/cassette/cassette-reader.ts";
import { openStage } from "../../src/stage/open-stage.ts";
import { agentOver } from "./live-suite.ts";

/** `run` drives an agent whose `call` takes `SERVER.TOOL`. Resolves to the verdict, if there is a task. */
export async function attempt({ dir }, mode, run, { task = undefined, name = undefined } = {}) {
  const stage = await openStage({ source: dir, mode });
  try {
    const take = await stage.openTake({ name, task: task && stage.task(task) });
    const agent = agentOver((server) => take.dial(server), "");
    await run(agent);
    await agent.close();
    return await take.end({ answer: "Done." });
  } finally {
    await stage.close();
  }
}

/** Leaves the task `job` in the suite, as `distill` writes it. */
export async function recordJob(suite, prompt: string, run) {
  await attempt(suite, "record", run, { name: "reference" });
  const target = await suiteToExtend(suite.dir);
  const cassette = CassetteReader.open(suite.cassette);
  try {
    const { task, takes } = await distillTakes(cassette, { prompt, takes: ["reference"], id: "job", suite: target });
    addTask(target, task, cassette, takes);
  } finally {
    cassette.close();
  }
}

export const TICKET_PROMPT =
  "File an issue that login fails on Safari, assign it to lee, and close the issue about slow search.";

/** The same job done rightly and wrongly, over any tracker's `file`, `assign`, `close`, `read` and `list`. */
export function ticketRuns({ file, assign, close, read, list, slow, other }) {
  const job =
    ({ title = "Login fails on Safari", who = "lee", closed = slow } = {}) =>
    async (agent) => {
      await list(agent);
      const id = await file(agent, title);
      if (who) await assign(agent, id, who);
      await close(agent, closed);
      return id;
    };
  const then = (first, more) => async (agent) => more(agent, await first(agent));
  const reworded = job({ title: "Cannot log in with Safari" });
  return {
    reference: job(),
    right: {
      "the same": job(),
      reworded,
      async reordered(agent) {
        await list(agent);
        await close(agent, slow);
        await assign(agent, await file(agent, "Login fails on Safari"), "lee");
      },
      "read back": then(job(), read),
      "reworded and read back": then(reworded, async (agent, id) => {
        const { text } = await read(agent, id);
        // An agent that does not see its own work would do it again.
        if (!text.includes("Cannot log in") || !text.includes("lee")) await assign(agent, id, "ana");
      }),
    },
    wrong: {
      "wrong assignee": job({ who: "ana" }),
      "wrong issue": job({ closed: other }),
      "another title": job({ title: "Buy milk" }),
      "missing step": job({ who: null }),
      duplicate: then(job(), (agent) => file(agent, "Login fails on Safari")),
      "extra write": then(job(), (agent) => close(agent, other)),
    },
  };
}

const said = async (reply) => JSON.parse((await reply).text);

export const TRACKER_RUNS = ticketRuns({
  list: ({ call }) => call("s.list_issues"),
  file: async ({ call }, title) => (await said(call("s.create_issue", { title }))).id,
  assign: ({ call }, issue_id, assignee) => call("s.update_issue", { issue_id, assignee }),
  close: ({ call }, issue_id) => call("s.close_issue", { issue_id }),
  read: ({ call }, issue_id) => call("s.get_issue", { issue_id }),
  slow: "ENG-102",
  other: "ENG-103",
});
