import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readBytes } from "../../base/files/read-bytes.ts";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { codeOf, EXIT, RepriseError } from "../../base/reprise-error.ts";
import { CassetteReader } from "../../cassette/cassette-reader.ts";
import { promptOf, withClosingLine } from "../../eval/harness/prompt.ts";
import { referenceAgent } from "../../eval/harness/reference-agent.ts";
import { reasonOf } from "../../eval/report/attempt-reason.ts";
import { counted } from "../../eval/report/figures.ts";
import type { Attempt } from "../../eval/run/run-format.ts";
import { hiddenNotice } from "../../mcp/secrets/notice.ts";
import { type TaskSpec, taskSpecSchema } from "../../scoring/task/task-spec.ts";
import { openStageSource, type StageSource } from "../../stage/stage-source.ts";
import type { Suite } from "../../suite/suite.ts";
import { slugOf } from "../distill/task-id.ts";
import { addTask, freeId } from "../tasks/add-task.ts";
import { distillTakes } from "../tasks/distill-takes.ts";
import { type Attempts, attemptInTurn } from "./attempt-in-turn.ts";
import { replacedTask, requireConsent, requireUnused, requireWritable } from "./preconditions.ts";

export interface CaptureRequest extends Omit<Attempts, "task" | "log"> {
  /** The suite's folder. */
  suite: string;
  id?: string;
  /** Facts that the closing line must hold. */
  expect?: string[];
  /** Replace the task that has this id. */
  force?: boolean;
  /** Repeat the attempt also on servers that nothing resets. */
  yes?: boolean;
  trust?: boolean;
}

export interface Captured {
  task: TaskSpec;
  file: string;
  /** The reference's final message. */
  answer: string | undefined;
  warnings: string[];
}

/** Runs an agent live and adds the task that its takes share. The suite changes only once that task has passed offline. */
export async function capture(request: CaptureRequest): Promise<Captured> {
  requireWritable(request.suite);
  const source = await openStageSource({
    source: request.suite,
    mode: "live",
    trust: request.trust,
    needsSuite: true,
    onWarning: request.warn,
  });
  const folder = mkdtempSync(join(tmpdir(), "reprise-capture-"));
  const log = join(folder, "capture.cassette");
  let calls = 0;
  try {
    const captured = await captureInto(log, source, request, (attempt) => {
      calls += attempt.calls;
      requireSuccess(attempt);
      request.warn(`Take ${attempt.attempt} of ${request.k}: ${counted(attempt.calls, "call")}.`);
    });
    calls = 0;
    return captured;
  } catch (error) {
    if (!(error instanceof RepriseError) || !existsSync(log)) throw error;
    // A real service may have changed, and this is the only record of how.
    const kept = calls > 0 ? ` To see what the agent did: reprise show ${log}` : "";
    throw new RepriseError(error.code, `${error.message}\nThe suite is unchanged.${kept}`, error.exitCode);
  } finally {
    source.close();
    if (calls === 0) rmSync(folder, { recursive: true, force: true });
  }
}

async function captureInto(
  log: string,
  source: StageSource,
  request: CaptureRequest,
  heard: (attempt: Attempt) => void,
): Promise<Captured> {
  const whole = source.suite as Suite;
  const old = request.force ? replacedTask(whole, request.id) : undefined;
  const suite = { ...whole, tasks: whole.tasks.filter(({ task_id }) => task_id !== old?.task.task_id) };
  const { sandbox, category, tags = [] } = old?.task ?? {};
  source.gate.add(request.agent.secrets ?? []);
  const hidden = (text: string): string => source.gate.passText(text);
  const prompt = hidden(request.prompt);
  requireUnused(suite, request.id);
  const id = freeId(suite, request.id ?? (slugOf(prompt) || "task"), request.id !== undefined);
  requireConsent(suite.config, sandbox, request);
  // A take needs a task, and nothing is demanded of this one yet.
  const draft = taskSpecSchema.parse({ task_id: id, prompt, sandbox, claims: [prompt] });
  // Every run will tell its agent the date of the capture, so this one hears it too. Swedish dates are ISO 8601.
  const now = new Date().toLocaleDateString("sv-SE");
  const asked = withClosingLine(promptOf({ ...draft, now, prompt: request.prompt }));

  await attemptInTurn(source, { ...request, task: draft, prompt: asked, log }, heard);

  const cassette = CassetteReader.open(log);
  try {
    const names = Array.from(cassette.takes(), ({ name }) => name);
    const distilled = await distillTakes(cassette, {
      prompt,
      takes: names,
      expect: request.expect?.map(hidden),
      id,
      suite,
    }).catch((error: unknown) => {
      if (codeOf(error) !== "nothing-to-distill") throw error;
      throw new RepriseError(
        "capture-failed",
        "No call of the agent succeeded, so there is no task to make.",
        EXIT.failed,
      );
    });
    const task = { ...distilled.task, ...(old && { sandbox, category, tags }), now, reference_take: names[0] };
    await requireOfflinePass(log, { ...suite, tasks: [task] }, task, request);
    const file = inPlaceOf(old?.entry.file, () => addTask(suite, task, cassette, distilled.takes));
    return {
      task,
      file,
      answer: distilled.takes[0]?.answer,
      warnings: [hiddenNotice(source.gate) ?? [], distilled.warnings].flat(),
    };
  } finally {
    cassette.close();
  }
}

function requireSuccess({ ended, error, calls }: Attempt): void {
  if (ended !== "finished") {
    const exit = ended === "error" ? EXIT.setup : EXIT.failed;
    throw new RepriseError(
      "capture-failed",
      `The attempt did not finish, so it makes no task. ${error ?? "It used up its turns; raise --max-turns."}`,
      exit,
    );
  }
  if (calls > 0) return;
  const cure =
    "Check that the prompt needs a tool, and that an --agent uses the servers at {mcp_url} or in {mcp_config}, not its own config or built-in tools";
  throw new RepriseError(
    "capture-failed",
    `The agent made no call, so there is no task to make. ${cure}.`,
    EXIT.failed,
  );
}

/** Plays the reference as `run` would, with the local servers running and the others replayed. */
async function requireOfflinePass(log: string, suite: Suite, task: TaskSpec, request: CaptureRequest): Promise<void> {
  const replay = await openStageSource({
    source: log,
    mode: "replay",
    config: suite.config.path,
    trust: request.trust,
  });
  try {
    const agent = referenceAgent({ ...replay, suite });
    const attempts = { ...request, agent, task, prompt: promptOf(task), log: `${log}.offline`, k: 1 };
    await attemptInTurn(replay, attempts, (attempt) => {
      if (attempt.verdict === "pass") return;
      const cure =
        "If a server writes something new each time, such as a log or a time, list that under sandbox.ignore";
      const message = `The agent's own calls, made again offline, give the verdict ${attempt.verdict}: ${reasonOf(attempt)}\n${cure}.`;
      throw new RepriseError("capture-failed", message, EXIT.failed);
    });
  } finally {
    replay.close();
  }
}

/** The old file goes first, so that the new one gets its name. */
function inPlaceOf(old: string | undefined, add: () => string): string {
  if (old === undefined) return add();
  const bytes = readBytes(old);
  rmSync(old);
  try {
    return add();
  } catch (error) {
    writeAtomically(old, bytes);
    throw error;
  }
}
