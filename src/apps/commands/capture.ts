import { type CaptureRequest, capture } from "../../authoring/capture/capture.ts";
import { plain } from "../../base/plain-text.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { wholeNumber } from "../../base/whole-number.ts";
import type { Agent } from "../../eval/harness/agent.ts";
import { counted } from "../../eval/report/figures.ts";
import { widen } from "../../live/widen.ts";
import { quoted } from "../../replay/cure.ts";
import { describeTask } from "../../scoring/task/describe-task.ts";
import { liveServersOf } from "../../stage/stage-source.ts";
import { TRUST_OPTION } from "../../suite/pack/trust.ts";
import { localServersOf } from "../../suite/sandbox/local-servers.ts";
import { loadSuite } from "../../suite/suite.ts";
import { agentOptions } from "../cli/agent-options.ts";
import { chosenAgent, refuseIf } from "../cli/chosen-agent.ts";
import { defineCommand } from "../cli/command.ts";
import { exitCodeFor, stopSignal } from "../terminal/stop-signal.ts";
import { print, warn } from "../terminal/terminal.ts";

const MAX_K = 100;
const ANSWER_SHOWN = 300;

export default defineCommand({
  options: (yargs) =>
    agentOptions(yargs)
      .positional("suite", { type: "string", demandOption: true, describe: 'A folder from "reprise init"' })
      .option("prompt", { type: "string", demandOption: true, describe: "What the agent is asked" })
      .option("id", { type: "string", describe: "The task's id", defaultDescription: "from the prompt" })
      .option("k", { type: "number", default: 1, describe: "Takes to make; the task demands what they share" })
      .option("expect", { type: "string", array: true, nargs: 1, describe: "A fact of the right answer; repeatable" })
      .option("yes", { type: "boolean", describe: "Allow -k above 1 with servers that cannot be reset" })
      .option("force", { type: "boolean", describe: "Replace the task that has this --id" })
      .option("trust", TRUST_OPTION)
      .group(["prompt", "id", "k", "expect", "yes", "force"], "The task:")
      .example('$0 capture my-suite --prompt "Refund order 1003." --agent "python agent.py {mcp_url} {prompt}"', ""),

  async run(flags) {
    const { suite, prompt, id, expect = [] } = flags;
    refuseIf(
      (flags.agent === undefined) === (flags.model === undefined),
      "Give exactly one of --agent CMD and --model ID.",
    );
    refuseIf(
      [prompt, id, ...expect].some((text) => text?.trim() === ""),
      "--prompt, --id and --expect cannot be empty.",
    );
    wholeNumber("-k", flags.k, 1, MAX_K);
    const agent = (await chosenAgent(flags)) as Agent;
    const signal = stopSignal();
    const request = { ...flags, agent, timeoutS: flags.timeout, signal, warn };
    try {
      const { task, file, answer = "", warnings } = await capture(request);
      const demands = describeTask(task).map((line) => `  ${plain(line)}`);
      if (answer)
        await print(
          `The agent answered: ${answer.length > ANSWER_SHOWN ? "…" : ""}${plain(answer.slice(-ANSWER_SHOWN))}`,
        );
      await print([plain(`Wrote ${file}. To pass "${task.task_id}":`), ...demands].join("\n"));
      for (const warning of warnings) warn(warning);
      await widenAround(task.task_id, request);
    } catch (error) {
      if (!signal.aborted || !(error instanceof RepriseError)) throw error;
      warn(error.message);
    }
    if (signal.aborted) return exitCodeFor(signal.reason);
    warn(
      `If that is what you meant, gate on it: reprise run ${quoted(suite)} --agent "..." --min-pass 1 --fresh --out run`,
    );
    return EXIT.done;
  },
});

/** The task is whole without this, so a server that fails now is only reported. */
async function widenAround(id: string, { suite, signal }: CaptureRequest): Promise<void> {
  const { paths, config, tasks } = await loadSuite(suite);
  const { reference_take = "", sandbox } = tasks.find(({ task_id }) => task_id === id) ?? {};
  const local = localServersOf(config, sandbox);
  const replayed = liveServersOf(config).filter((name) => !local.includes(name));
  if (replayed.length === 0) return;
  warn(`Recording what other agents may ask of ${replayed.join(", ")}. Ctrl-C keeps the task.`);
  const goOn = `"reprise widen ${quoted(suite)} --skip-local" goes on.`;
  try {
    const options = { cassette: paths.cassette, config, tasks, takes: [reference_take], skipLocal: true, signal };
    const { recorded, stopped, skipped, moved } = await widen(options);
    warn(`Recorded ${counted(recorded, "more answer")}.${stopped ? ` ${goOn}` : ""}`);
    for (const { reason } of [...skipped, ...moved])
      warn(`Not all of them can be replayed faithfully, since ${reason}.`);
  } catch (error) {
    if (!(error instanceof RepriseError)) throw error;
    warn(`${error.message} The task stands, and ${goOn}`);
  }
}
