import { mkdirSync } from "node:fs";
import { stringifyJson } from "../../base/json/json.ts";
import { runCommand } from "../../base/process/run-command.ts";
import { messageOf, RepriseError } from "../../base/reprise-error.ts";
import type { Change } from "../../cassette/changes.ts";
import { expandVariables } from "../config/variables.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { SandboxPlan } from "../sandbox/sandbox-plan.ts";
import { Comparison, pastLimit, unreadable } from "./comparison.ts";
import { changesOf } from "./differ.ts";
import { MAX_JSON_FILE_BYTES } from "./file-value.ts";
import { watchFolder } from "./folder.ts";
import { Ignored } from "./ignored.ts";
import { addRecords, parseAlike } from "./records.ts";

const COMMAND_TIMEOUT_S = 120;
/** As JSON, in one event of the log. */
export const MAX_CHANGES_BYTES: number = 64 * 2 ** 20;

/** What a tool source said before the agent's first call and after its last, by the source's name. */
export type ToolAnswers = ReadonlyMap<string, readonly [before: string, after: string]>;

export interface StateWatch {
  /** Rejects with a set-up error if a source cannot be read, or is past a limit. */
  changes(tools?: ToolAnswers): Promise<Change[]>;
}

/** Takes note of a sandbox's state, to tell later what has changed. Rejects as `changes` does. */
export async function watchState(plan: SandboxPlan, sandbox: Sandbox): Promise<StateWatch> {
  const ignored = new Ignored(plan.ignore);
  const { workdir, original, scratch } = sandbox;
  const readers = await explained(async () => {
    mkdirSync(scratch, { mode: 0o700 });
    const all = [await watchFolder(workdir, original, ignored, scratch)];
    for (const [name, { command, postgres }] of Object.entries(plan.state)) {
      const expand = (text: string): string => expandVariables(text, `The state source "${name}"`, sandbox);
      if (postgres)
        all.push(await (await import("./postgres.ts")).watchPostgres(name, expand(postgres), ignored, scratch));
      if (!command) continue;
      const read = (): Promise<string> => outputOf(name, command.map(expand), plan, sandbox);
      const before = await read();
      all.push(async (into) => compareJson(into, name, [before, await read()]));
    }
    return all;
  });
  return {
    changes: (tools = new Map()) =>
      explained(async () => {
        const into = new Comparison(ignored);
        for (const reader of readers) await reader(into);
        for (const [name, texts] of tools) compareJson(into, name, texts);
        const changes = changesOf(into);
        const size = changes.reduce((sum, change) => sum + stringifyJson(change).length, 0);
        if (size > MAX_CHANGES_BYTES)
          throw pastLimit(`The take's changes hold more than ${MAX_CHANGES_BYTES / 2 ** 20} MiB`);
        return changes;
      }),
  };
}

function compareJson(into: Comparison, name: string, texts: readonly [string, string]): void {
  const [before, after] = parseAlike(texts) ?? [];
  if (before === undefined || after === undefined)
    throw unreadable(`"${name}"`, "what it gave is neither JSON nor JSON Lines");
  addRecords(into, "before", `record:${name}`, before);
  addRecords(into, "after", `record:${name}`, after);
}

async function outputOf(
  name: string,
  [command = "", ...args]: string[],
  plan: SandboxPlan,
  sandbox: Sandbox,
): Promise<string> {
  const chunks: Buffer[] = [];
  const tooMuch = new AbortController();
  let size = 0;
  const add = (chunk: Buffer): void => {
    size += chunk.length;
    if (size > MAX_JSON_FILE_BYTES) tooMuch.abort();
    else chunks.push(chunk);
  };
  const options = { timeoutMs: COMMAND_TIMEOUT_S * 1000, signal: tooMuch.signal, stdout: { add } };
  const outcome = await runCommand(
    { command, args, env: { ...process.env, ...sandbox.env }, cwd: plan.dirs.state },
    options,
  );
  if (tooMuch.signal.aborted)
    throw unreadable(`"${name}"`, `it printed more than the limit of ${MAX_JSON_FILE_BYTES / 2 ** 20} MiB`);
  if (outcome.code === 0 && !outcome.timedOut) return Buffer.concat(chunks).toString();
  const ending = outcome.timedOut
    ? `did not end in ${COMMAND_TIMEOUT_S} s`
    : `ended with ${outcome.signal ?? `code ${outcome.code}`}`;
  const said = plan.hide(outcome.output).trim().slice(-2000);
  throw unreadable(`"${name}"`, outcome.startError?.message ?? `${command} ${ending}${said && `: ${said}`}`);
}

/** The system's own errors name the file. */
async function explained<Result>(action: () => Promise<Result>): Promise<Result> {
  try {
    return await action();
  } catch (error) {
    throw error instanceof RepriseError ? error : unreadable("the sandbox", messageOf(error));
  }
}
