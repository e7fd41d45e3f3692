import { asObject, type Json, type JsonObject, parseJson, without } from "../../base/json/json.ts";
import { Memo } from "../../base/memo.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { withWorkdir } from "../../engine/proxy/rendering.ts";
import { Caller, type Reply } from "../../mcp/client/caller.ts";
import { SECRET_PREFIX } from "../../mcp/secrets/gate.ts";
import { Binding } from "../../mcp/tools/binding.ts";
import { isToolError, needsInput } from "../../mcp/wire/protocol.ts";
import { isFault } from "../../mcp/wire/served.ts";
import { expandWorkdir } from "../../mcp/wire/workdir.ts";
import { referenceTakeOf } from "../../stage/reference-take.ts";
import type { StageSource } from "../../stage/stage-source.ts";
import { rulesOf } from "../../suite/config/config.ts";
import type { Agent, AgentResult, Assignment } from "./agent.ts";
import { modernOnly } from "./modern-only.ts";
import { type Script, type ScriptedCall, scriptOf } from "./reference-script.ts";

/** Makes the calls of each task's reference take again, and gives its answer, with the ids that the servers make this time. */
export function referenceAgent({ cassette, suite, config }: StageSource): Agent {
  const tasks = new Map(suite?.tasks.map((task) => [task.task_id, task]));
  const scripts = new Memo<string, Script | undefined>(64);
  return {
    name: "reference",
    settings: { reference: true },
    attempt(assignment) {
      const task = tasks.get(assignment.taskId);
      const script = scripts.get(assignment.taskId, () => {
        const take = cassette && task && referenceTakeOf(cassette, task);
        return take && scriptOf(cassette, take, rulesOf(config));
      });
      if (!task || !script) throw failed(`Task "${assignment.taskId}" has no reference take.`);
      if (script.steps.some((step) => assignment.take.live?.includes(step.server) && holdsSecret(step))) {
        throw failed("Its reference take holds a redacted secret, which is never sent to a live server.");
      }
      const retries = task.faults.reduce((sum, { times = 1 }) => sum + times, 0);
      return play(script, assignment, retries);
    },
  };
}

/** A call that meets an injected fault is made again, `retries` times at most. */
async function play(script: Script, { take, signal }: Assignment, retries: number): Promise<AgentResult> {
  const { workdir } = take;
  const callers = new Map<string, Caller>();
  const binding = new Binding();
  let replies: Json[] = [];
  const connect = async (server: string): Promise<Caller> => {
    const capabilities = script.capabilities.get(server);
    // Multi-round calls are not translated between eras.
    const modern = script.steps.some((step) => step.server === server && step.rounds.length > 0);
    const caller = await Caller.connect(modern ? modernOnly(take.dial(server)) : take.dial(server), {
      capabilities,
      onRequest: () => replies.shift(),
      timeoutMs: 2 ** 31 - 1,
    });
    callers.set(server, caller);
    if (take.live?.includes(server) || script.hinted.has(server)) await caller.list("tools/list");
    return caller;
  };
  const playAll = async (): Promise<void> => {
    for (const step of script.steps) {
      if (signal.aborted) return;
      if (!take.servers.includes(step.server)) continue;
      const caller = callers.get(step.server) ?? (await connect(step.server));
      for (let tries = 0; tries <= retries && !signal.aborted; tries++) {
        replies = [...step.replies];
        const { served, result } = await makeCall(caller, step, workdir, binding);
        if (isFault(served)) continue;
        if (!isToolError(result)) binding.learn(step.made, result);
        break;
      }
    }
  };
  // The take closes the connections when it ends, which also settles a call that was left waiting.
  await new Promise((resolve, reject) => {
    signal.addEventListener("abort", resolve);
    playAll().then(resolve, reject);
  });
  const answer = script.answer && String(binding.forward(script.answer));
  return signal.aborted ? {} : { answer: answer && workdir !== undefined ? expandWorkdir(answer, workdir) : answer };
}

/** Each later round gives the recorded replies, with the state that this server has just handed out. */
async function makeCall(
  caller: Caller,
  { method, request, rounds }: ScriptedCall,
  workdir: string | undefined,
  binding: Binding,
): Promise<Reply> {
  const paramsOf = (stored: Buffer): JsonObject => {
    const bytes = workdir === undefined ? stored : withWorkdir(stored, workdir);
    return asObject(binding.forward(without(asObject(asObject(parseJson(bytes.toString())).params), "_meta")));
  };
  let reply = await caller.request(method, paramsOf(request));
  for (const round of rounds) {
    if (!needsInput(reply.result)) break;
    reply = await caller.request(method, { ...paramsOf(round), requestState: asObject(reply.result).requestState });
  }
  return reply;
}

function holdsSecret({ request, rounds }: ScriptedCall): boolean {
  return [request, ...rounds].some((bytes) => bytes.includes(SECRET_PREFIX));
}

function failed(message: string): RepriseError {
  return new RepriseError("reference-failed", message, EXIT.setup);
}
