import { SECRET_PREFIX } from "../cassette/gate.ts";
import { Caller } from "../proxy/caller.ts";
import { withWorkdir } from "../proxy/rendering.ts";
import { Memo } from "../replay/memo.ts";
import { EXIT, RepriseError } from "../reprise-error.ts";
import { referenceTakeOf } from "../stage/reference-take.ts";
import type { StageSource } from "../stage/stage-source.ts";
import { asObject, type Json, parseJson, without } from "../wire/json.ts";
import { expandWorkdir } from "../wire/workdir.ts";
import type { Agent, AgentResult, Assignment } from "./agent.ts";
import { type Script, scriptOf } from "./reference-script.ts";

/** Makes the calls of each task's reference take again, and gives its answer. */
export function referenceAgent({ cassette, suite, mode }: StageSource): Agent {
  const tasks = new Map(suite?.tasks.map((task) => [task.task_id, task]));
  const scripts = new Memo<string, Script | undefined>(64);
  return {
    name: "reference",
    settings: { reference: true },
    attempt(assignment) {
      const task = tasks.get(assignment.taskId);
      const script = scripts.get(assignment.taskId, () => {
        const take = cassette && task && referenceTakeOf(cassette, task);
        return take && scriptOf(cassette, take);
      });
      if (!task || !script) throw failed(`Task "${assignment.taskId}" has no reference take.`);
      const live = mode === "record" || mode === "live";
      if (live && script.steps.some(({ request }) => request.includes(SECRET_PREFIX))) {
        throw failed("Its reference take holds a redacted secret, which is never sent to a live server.");
      }
      const retries = task.faults.reduce((sum, { times = 1 }) => sum + times, 0);
      return play(script, assignment, retries, live);
    },
  };
}

/** A call that meets an injected fault is made again, `retries` times at most. Only a live server is asked for its list. */
async function play(
  script: Script,
  { take, signal }: Assignment,
  retries: number,
  live: boolean,
): Promise<AgentResult> {
  const { workdir } = take;
  const callers = new Map<string, Caller>();
  let replies: Json[] = [];
  const connect = async (server: string): Promise<Caller> => {
    const capabilities = script.capabilities.get(server);
    const caller = await Caller.connect(take.dial(server), {
      capabilities,
      onRequest: () => replies.shift(),
      timeoutMs: 2 ** 31 - 1,
    });
    callers.set(server, caller);
    if (live) await caller.list("tools/list");
    return caller;
  };
  const playAll = async (): Promise<void> => {
    for (const step of script.steps) {
      if (signal.aborted) return;
      if (!take.servers.includes(step.server)) continue;
      const caller = callers.get(step.server) ?? (await connect(step.server));
      const request = workdir === undefined ? step.request : withWorkdir(step.request, workdir);
      const params = without(asObject(asObject(parseJson(request.toString())).params), "_meta");
      for (let tries = 0; tries <= retries && !signal.aborted; tries++) {
        replies = [...step.replies];
        if ((await caller.request(step.method, params)).served !== "fault") break;
      }
    }
  };
  // The take closes the connections when it ends, which also settles a call that was left waiting.
  await new Promise((resolve, reject) => {
    signal.addEventListener("abort", resolve);
    playAll().then(resolve, reject);
  });
  const { answer } = script;
  return signal.aborted ? {} : { answer: answer && workdir !== undefined ? expandWorkdir(answer, workdir) : answer };
}

function failed(message: string): RepriseError {
  return new RepriseError("reference-failed", message, EXIT.setup);
}
