import { stringifyJson } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { expandWorkdir } from "../../mcp/wire/workdir.ts";
import type { Verdict } from "../../scoring/check/verdict.ts";
import type { TaskSpec } from "../../scoring/task/task-spec.ts";
import { parseTasks } from "../../scoring/task/task-text.ts";
import { startDaemon } from "../../stage/daemon/daemon.ts";
import { MODES } from "../../stage/mode.ts";
import { openStage } from "../../stage/open-stage.ts";
import { loadTasks } from "../../suite/tasks/load-tasks.ts";
import { promptOf } from "./prompt.ts";

export interface ProxyOptions {
  /** The default is `replay`. */
  mode?: "replay" | "extend" | "record" | "live";
  /** A `reprise.yaml`, for its rules and its live servers. The default is the suite's. */
  config?: string;
  /** A file to write the takes to, for `reprise show` and `reprise view`. Without it, replay writes nothing. */
  log?: string;
  /** Miss instead of approximating. */
  strict?: boolean;
  /** Lets a suite that came from a pack go live. */
  trust?: boolean;
  /** False serves the servers of `sandbox.local` from the cassette too, and starts nothing. */
  local?: boolean;
}

export interface TakeOptions {
  /** The id of one of the suite's tasks, the path of a file with one task, or a TaskSpec itself. */
  task?: string | object;
  name?: string;
  /** The recorded take to replay from. */
  from?: string;
}

export interface ProxyTake {
  readonly name: string;
  /** The task's prompt, as `reprise run` would give it. Empty without a task. */
  readonly prompt: string;
  /** The folder that `${workdir}` stands for, if the take has one. */
  readonly workdir?: string;
  /** All the servers as one Streamable HTTP endpoint, with tools named `SERVER__TOOL`. */
  readonly mcpUrl: string;
  /** Each server at its own endpoint. */
  readonly config: { mcpServers: Record<string, { type: "http"; url: string }> };
  /** Ends the take and scores it against its task. `answer` is the agent's final message. */
  check(answer?: string): Promise<Verdict>;
  /** Ends the take without a verdict. */
  end(answer?: string): Promise<void>;
}

export interface ReplayProxy {
  /** The ids of the suite's tasks. */
  readonly tasks: readonly string[];
  /** Each take has its own history, so tests may run at once. */
  openTake(options?: TakeOptions): Promise<ProxyTake>;
  close(): Promise<void>;
}

/** Serves a cassette, a suite's folder, a pack or `starter` on a free port of this machine. */
export async function startProxy(source: string, options: ProxyOptions = {}): Promise<ReplayProxy> {
  const { mode = "replay" } = options;
  if (!MODES.includes(mode)) throw new RepriseError("usage", `mode must be one of ${MODES.join(", ")}, not "${mode}".`);
  const stage = await openStage({
    ...options,
    source,
    mode,
    onWarning: (text) => process.emitWarning(text, "Reprise"),
  });
  const daemon = await startDaemon(stage).catch(async (error: unknown) => {
    await stage.close();
    throw error;
  });
  const taskOf = (given: string | object): TaskSpec => {
    if (typeof given === "object")
      return only(
        parseTasks("the task", stringifyJson(given)).map(({ task }) => task),
        "The task",
      );
    const isFile = !stage.taskIds.includes(given) && /\.(?:ya?ml|jsonl?)$/i.test(given);
    return isFile ? only(loadTasks(given), given) : stage.task(given);
  };
  return {
    tasks: stage.taskIds,
    async openTake({ name, from, task: given } = {}) {
      const task = given === undefined ? undefined : taskOf(given);
      const take = await stage.openTake({ name, from, task });
      const exposed = daemon.expose(take);
      const prompt = task ? promptOf(task) : "";
      const end = async (answer?: string): Promise<Verdict | undefined> => {
        if (answer !== undefined && typeof answer !== "string") {
          throw new RepriseError("usage", "The answer must be a string: the text of the agent's final message.");
        }
        await exposed.retire();
        return take.end({ answer });
      };
      return {
        name: take.name,
        prompt: take.workdir === undefined ? prompt : expandWorkdir(prompt, take.workdir),
        workdir: take.workdir,
        mcpUrl: `${exposed.url}/mcp`,
        config: exposed.config,
        async check(answer) {
          const verdict = await end(answer);
          if (verdict) return verdict;
          throw new RepriseError("task-missing", "This take has no task to be checked against. Open it with { task }.");
        },
        end: async (answer) => void (await end(answer)),
      };
    },
    close: () => daemon.close().finally(() => stage.close()),
  };
}

function only(tasks: readonly TaskSpec[], place: string): TaskSpec {
  const [task] = tasks;
  if (task && tasks.length === 1) return task;
  throw new RepriseError("task-invalid", `A take is for one task, and ${place} holds ${tasks.length}.`);
}
