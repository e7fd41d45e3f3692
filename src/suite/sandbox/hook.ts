import { type CommandOutcome, runCommand } from "../../base/process/run-command.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { expandVariables, type Place } from "../config/variables.ts";
import type { SandboxPlan } from "./sandbox-plan.ts";

const TIMEOUT_MINUTES = 10;
const OUTPUT_IN_ERROR = 2000;

export function environmentOf({ workdir, id }: Place): Record<string, string> {
  return { REPRISE_WORKDIR: workdir, REPRISE_SANDBOX_ID: id };
}

/** Runs a hook if the plan has it. Throws a set-up error, with the end of its output, unless it exits with 0. */
export async function runHook(plan: SandboxPlan, name: "setup" | "teardown", place: Place): Promise<void> {
  const words = plan[name];
  if (!words) return;
  const [command = "", ...args] = words.map((word) => expandVariables(word, `The sandbox's ${name}`, place));
  const env = { ...process.env, ...environmentOf(place) };
  const outcome = await runCommand(
    { command, args, env, cwd: plan.dirs[name] },
    { timeoutMs: TIMEOUT_MINUTES * 60_000 },
  );
  if (outcome.code === 0 && !outcome.timedOut) return;
  const said = plan.hide(outcome.output).trim().slice(-OUTPUT_IN_ERROR);
  const cause = plan.hide(`The sandbox's ${name} (${words.join(" ")}) failed. ${causeOf(outcome)}`);
  throw new RepriseError(`sandbox-${name}`, said ? `${cause} Its output ended with:\n${said}` : cause, EXIT.setup);
}

function causeOf({ startError, timedOut, signal, code }: CommandOutcome): string {
  if (timedOut) return `It did not end in ${TIMEOUT_MINUTES} minutes.`;
  return startError?.message ?? (signal ? `It was ended by ${signal}.` : `It exited with code ${code}.`);
}
