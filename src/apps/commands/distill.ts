import { existsSync } from "node:fs";
import { addTask, suiteToExtend } from "../../authoring/tasks/add-task.ts";
import { type DistillRequest, distillTakes } from "../../authoring/tasks/distill-takes.ts";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { stringifyJson } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { CassetteReader } from "../../cassette/cassette-reader.ts";
import { processPerCallHint } from "../../cassette/process-per-call.ts";
import type { ModelOptions } from "../../eval/model/model-options.ts";
import { taskYaml } from "../../scoring/task/task-text.ts";
import { asStored, readAnswer } from "../../suite/tasks/agent-text.ts";
import { defineCommand } from "../cli/command.ts";
import { modelOptions } from "../cli/model-options.ts";
import { print, warn } from "../terminal/terminal.ts";

export default defineCommand({
  options: (yargs) =>
    modelOptions(yargs)
      .positional("cassette", { type: "string", demandOption: true, describe: "A cassette or log" })
      .option("prompt", { type: "string", demandOption: true, describe: "What the agent was asked" })
      .option("take", {
        type: "string",
        array: true,
        nargs: 1,
        describe: "A take that did it well; repeatable, and the first is the reference",
        defaultDescription: "the newest",
      })
      .option("answer", { type: "string", describe: "A file with the reference's final message" })
      .option("expect", {
        type: "string",
        array: true,
        nargs: 1,
        describe: "A fact that the answer must hold; repeatable",
        defaultDescription: "from the final message",
      })
      .option("id", { type: "string", describe: "The task's id", defaultDescription: "from the prompt" })
      .option("out", { type: "string", describe: "Write the task here", defaultDescription: "stdout" })
      .option("force", { type: "boolean", describe: "Let --out replace a file" })
      .option("suite", { type: "string", conflicts: "out", describe: "Add the task and its takes to this suite" })
      .option("model", { type: "string", describe: "Let this model refine the draft" })
      .example('$0 distill demo.cassette --prompt "Who leads Atlas?" --answer answer.txt --suite my-suite', ""),

  async run(options) {
    const { out, id, model } = options;
    if ([options.prompt, id, ...(options.expect ?? [])].some((text) => text?.trim() === ""))
      throw new RepriseError("usage", "--prompt, --id and --expect cannot be empty.");
    if (out !== undefined && existsSync(out) && (!options.force || /\.cassette$/i.test(out))) {
      throw new RepriseError("output-exists", `${out} exists. Give another --out, or --force to replace a task file.`);
    }
    const suite = options.suite === undefined ? undefined : await suiteToExtend(options.suite);
    const cassette = CassetteReader.open(options.cassette);
    try {
      const hint = processPerCallHint(cassette);
      if (hint) warn(hint);
      const { task, takes, warnings } = await distillTakes(cassette, {
        prompt: asStored(options.prompt, cassette),
        takes: options.take,
        answer: options.answer === undefined ? undefined : readAnswer(options.answer, cassette),
        expect: options.expect?.map((fact) => asStored(fact, cassette)),
        id,
        suite,
        refine: model === undefined ? undefined : refiner(model, options),
      });
      for (const warning of warnings) warn(warning);
      const text = /\.jsonl?$/i.test(out ?? "") ? `${stringifyJson(task)}\n` : taskYaml(task);
      if (out !== undefined) writeAtomically(out, text);
      const path = suite ? addTask(suite, task, cassette, takes) : out;
      if (path === undefined) await print(text.slice(0, -1));
      else warn(`Wrote ${path} from ${takes.map(({ name }) => name).join(", ")}. Read it over before you rely on it.`);
      return undefined;
    } finally {
      cassette.close();
    }
  },
});

function refiner(model: string, options: ModelOptions): DistillRequest["refine"] {
  return async (draft, logs, rules) => {
    const [{ withModels }, { refineTask }] = await Promise.all([
      import("../cli/with-models.ts"),
      import("../../authoring/tasks/refine-task.ts"),
    ]);
    const { task, changes } = await withModels(options, (open) => refineTask(draft, logs, open(model), rules));
    for (const change of changes) warn(change);
    return task;
  };
}
