import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { without } from "../../base/json/json.ts";
import { EXIT, RepriseError } from "../../base/reprise-error.ts";
import { CassetteReader } from "../../cassette/cassette-reader.ts";
import type { Take } from "../../cassette/records.ts";
import { counted } from "../../eval/report/figures.ts";
import { runsInside } from "../../eval/report/shards.ts";
import { RUN_FILES } from "../../eval/run/run-format.ts";
import { isCall } from "../../mcp/wire/protocol.ts";
import { referenceTakeOf } from "../../stage/reference-take.ts";
import { openSource } from "../../suite/pack/open-source.ts";
import { loadSuite, suitePaths } from "../../suite/suite.ts";
import { defineCommand } from "../cli/command.ts";
import { alignCalls, type Call, ORDERS } from "../diff/align-calls.ts";
import { pairTakes, type References } from "../diff/pair-takes.ts";
import { sideBySide } from "../diff/side-by-side.ts";
import { print, printJson } from "../terminal/terminal.ts";

const DEFAULT_COLUMNS = 160;

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("a", { type: "string", demandOption: true, describe: "A cassette, log, run, suite or pack" })
      .positional("b", { type: "string", demandOption: true, describe: "Another, or the same one" })
      .option("take", { type: "string", array: true, nargs: 1, describe: "Only this take. Twice: A's, then B's" })
      .option("order", { choices: ORDERS, default: "strict" as const, describe: "Whether the order of calls counts" })
      .option("json", { type: "boolean", describe: "A line of JSON per call that differs" })
      .example("$0 diff runs/old runs/new --order any", "")
      .example("$0 diff my-suite run --take north-total#1", "An attempt beside its reference"),

  async run({ a, b, take: names, order, json }) {
    const opened: { close(): void }[] = [];
    const open = async (path: string, other: string): Promise<[CassetteReader, References | undefined]> => {
      const [inner] = runsInside(path);
      if (inner !== undefined && !existsSync(suitePaths(path).cassette))
        throw new RepriseError("usage", `${path} is a folder of runs or shards. Give one of them, such as ${inner}.`);
      const source = await openSource(logOfRun(path) ?? path);
      opened.push(source);
      const cassette = CassetteReader.open(source.cassette);
      opened.push(cassette);
      return [
        cassette,
        source.kind === "suite" && logOfRun(other) ? await referencesOf(source.path, cassette) : undefined,
      ];
    };
    try {
      const [[left, ofLeft], [right, ofRight]] = [await open(a, b), await open(b, a)];
      const takes = pairTakes(left, right, names, [ofLeft, ofRight]);
      if (takes.length === 0) throw new RepriseError("cassette-empty", `Neither ${a} nor ${b} holds an agent's take.`);
      const width = Math.max(20, Math.floor(((process.stdout.columns || DEFAULT_COLUMNS) - 4) / 2));
      let differing = 0;
      for (const [one, other] of takes) {
        const pairs = alignCalls(callsOf(left, one), callsOf(right, other), order);
        const unlike = pairs.filter(({ status }) => status !== "same");
        if (one && other && unlike.length === 0) continue;
        differing++;
        const place = { take_a: one?.name ?? null, take_b: other?.name ?? null };
        const titles = [`${one?.name ?? "No such take"} in ${a}`, `${other?.name ?? "No such take"} in ${b}`];
        if (!json) await print(`${sideBySide(titles, pairs, width).join("\n")}\n`);
        else {
          const lines = unlike.length > 0 ? unlike : [{ status: one ? "only_a" : "only_b" }];
          for (const line of lines) await printJson({ ...place, a: null, b: null, ...line });
        }
      }
      const total = counted(takes.length, "take");
      if (!json)
        await print(differing > 0 ? `The calls differ in ${differing} of ${total}.` : `The same calls in ${total}.`);
      return differing > 0 ? EXIT.failed : EXIT.done;
    } finally {
      for (const each of opened.reverse()) each.close();
    }
  },
});

function logOfRun(path: string): string | undefined {
  const log = basename(path) === RUN_FILES.log ? path : join(path, RUN_FILES.log);
  return existsSync(log) ? log : undefined;
}

async function referencesOf(suite: string, cassette: CassetteReader): Promise<References> {
  const tasks = new Map((await loadSuite(suite)).tasks.map((task) => [task.task_id, task]));
  return (id) => {
    const task = tasks.get(id);
    return task && (task.reference_take ?? referenceTakeOf(cassette, task)?.name);
  };
}

function callsOf(cassette: CassetteReader, take: Take | undefined): Call[] {
  const calls: Call[] = [];
  for (const { seq, server, method, tool, arguments: args, params, probe } of take ? cassette.exchanges(take) : []) {
    if (probe || !isCall(method)) continue;
    const asked = method === "prompts/get" ? without(params, "_meta") : args;
    calls.push({ seq, server, method, tool, arguments: asked });
  }
  return calls;
}
