import { rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { privateFolderIn } from "../base/files/staged-output.ts";
import { type Json, stringifyJson } from "../base/json/json.ts";
import { runCommand } from "../base/process/run-command.ts";
import { messageOf } from "../base/reprise-error.ts";
import type { ProbeEvent } from "../scoring/check/probe-event.ts";
import type { Probe, StateCondition } from "../scoring/task/task-spec.ts";
import { expandVariables, mapValues } from "../suite/config/variables.ts";
import type { Sandbox } from "../suite/sandbox/sandbox.ts";
import { scriptsOf } from "./probe-scripts.ts";

const MESSAGES = "${messages}";
const TIMEOUT_S = 300;
const OUTPUT_KEPT = 4000;

export function readsMessages({ command = [], env = {} }: Probe): boolean {
  return [...command, ...Object.values(env)].some((word) => word.includes(MESSAGES));
}

export interface ProbeSetting {
  cwd: string;
  sandbox: Sandbox | undefined;
  messages(): Json;
  /** Takes secrets out before the output is cut, which could otherwise leave half of one. */
  hide(text: string): string;
  signal: AbortSignal;
}

/** Runs a verifier against the live state. Whatever goes wrong is in the outcome's `failure`. */
export async function runCommandProbe(
  { checkpoint_id, probe }: StateCondition,
  setting: ProbeSetting,
): Promise<ProbeEvent> {
  const { cwd, sandbox, signal } = setting;
  const { command: words = [], timeout_s = TIMEOUT_S } = probe;
  const scripts = scriptsOf(probe, cwd);
  const event: ProbeEvent = { type: "probe", checkpoint_id, command: words, env: probe.env, scripts, exit_code: null };
  let folder: string | undefined;
  try {
    folder = readsMessages(probe) ? privateFolderIn(tmpdir()) : undefined;
    const file = join(folder ?? "", "messages.json");
    if (folder) writeFileSync(file, stringifyJson(setting.messages()));
    const expand = (word: string): string =>
      word
        .split(MESSAGES)
        .map((part) => expandVariables(part, `Probe "${checkpoint_id}"`, sandbox))
        .join(file);
    const [command = "", ...args] = words.map(expand);
    const env = { ...process.env, ...sandbox?.env, ...mapValues(probe.env, expand) };
    const outcome = await runCommand({ command, args, env, cwd }, { timeoutMs: timeout_s * 1000, signal });
    const failure = outcome.timedOut
      ? `timed out after ${timeout_s} s`
      : outcome.signal
        ? `was ended by ${outcome.signal}`
        : outcome.startError && `could not start: ${outcome.startError.message}`;
    const output = setting.hide(outcome.output).trim().slice(-OUTPUT_KEPT) || undefined;
    return { ...event, exit_code: failure ? null : (outcome.code ?? null), failure, output };
  } catch (error) {
    return { ...event, failure: `could not start: ${messageOf(error)}` };
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}
