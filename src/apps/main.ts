import yargs, { type Argv } from "yargs";
import { EXIT, RepriseError } from "../base/reprise-error.ts";
import { VERSION } from "../base/version.ts";
import type { Command } from "./cli/command.ts";
import { runToExit } from "./terminal/run-to-exit.ts";

/** Each is `commands/NAME.ts`, loaded only when it is the one asked for. */
const COMMANDS: readonly (readonly [usage: string, summary: string])[] = [
  ["record <cassette>", "Be a stdio server that relays to a live one and records"],
  ["replay <cassette>", "Be a stdio server that answers from a cassette"],
  ["serve <source>", "Serve many servers and takes over HTTP, SSE and WebSocket"],
  ["connect <url>", "Be a stdio server that relays to the daemon"],
  ["wrap <config>", "Route an agent's own config through the proxy"],
  ["unwrap <config>", "Restore a wrapped config"],
  ["login <url>", "Sign in to a remote server with OAuth"],
  ["show <file>", "Read a cassette, log or pack"],
  ["diff <a> <b>", "Set the calls of two cassettes, logs or runs side by side"],
  ["takes <cassette>", "List and tidy takes"],
  ["init <suite>", "Start a suite from an agent's config and its data"],
  ["capture <suite>", "Run an agent live once, and make a task of what it did"],
  ["check <log>", "Score takes against TaskSpecs"],
  ["distill <cassette>", "Turn successful takes into a TaskSpec"],
  ["lint <suite>", "Prove that each task can be passed and can be failed"],
  ["calibrate <run>", "Measure the checker against your own verdicts"],
  ["widen <cassette>", "Record the neighbourhood of the recorded path"],
  ["refresh <cassette>", "Compare a cassette with today's live servers"],
  ["run <suite>", "Attempt every task and score it"],
  ["judge <run>", "Add a model's judgments to a run"],
  ["report <runs..>", "Metrics and comparisons"],
  ["view <paths..>", "Browse runs, logs and cassettes in a browser"],
  ["pack <suite>", "Put a suite in one verifiable file"],
  ["unpack <pack>", "Verify a pack and take it apart"],
  ["redact <suite>", "Remove secrets or personal data from what is recorded"],
  ["import <format> <paths..>", "Make a suite from another benchmark's files"],
  ["export <format> <path>", "Write a suite or cassette in another format"],
  ["discover [words..]", "Find servers in the MCP Registry"],
  ["generate", "Make a suite from your servers with a model"],
  ["simulate <suite>", "Make simulators of a suite's servers"],
];

async function main(args: string[]): Promise<number> {
  const separator = args.includes("--") ? args.indexOf("--") : args.length;
  const [own, rest] = [args.slice(0, separator), args.slice(separator + 1)];
  const nameOf = (usage: string): string => usage.split(" ")[0] ?? "";
  const chosen = COMMANDS.find(([usage]) => nameOf(usage) === own[0]);
  const hint = `See "reprise ${chosen ? `${own[0]} ` : ""}--help".`;
  const parser = yargs(own)
    .scriptName("reprise")
    .usage("$0 <command> [options]")
    .version(VERSION)
    .alias("h", "help")
    .detectLocale(false)
    .parserConfiguration({ "parse-numbers": false, "parse-positional-numbers": false, "dot-notation": false })
    .strict()
    .exitProcess(false)
    .wrap(Math.min(110, process.stdout.columns ?? 110))
    .fail((message, error) => {
      throw error instanceof RepriseError ? error : new RepriseError("usage", `${message ?? error.message}\n${hint}`);
    });
  let code: number | undefined;
  if (chosen) {
    const command: Command = (await import(`./commands/${nameOf(chosen[0])}.ts`)).default;
    const build = (inner: Argv): Argv<unknown> => command.options(inner).check(refuseMisreadings(inner));
    parser.command(chosen[0], chosen[1], build, async (options) => {
      code = await command.run({ ...options, rest });
    });
  } else {
    for (const [usage, summary] of COMMANDS) parser.command(usage, summary);
    parser
      .example("$0 record demo.cassette -- npx -y @modelcontextprotocol/server-memory", "")
      .recommendCommands()
      .demandCommand(1, "Name a command.");
  }
  await parser.parseAsync();
  return code ?? EXIT.done;
}

/** yargs reads a repeated flag as a list, a missing value as "" and a bad number as NaN. No command expects those. */
function refuseMisreadings(parser: Argv): (options: Record<string, unknown>) => true {
  return (options) => {
    const { array, key, string } = (
      parser as Argv & { getOptions(): { array: string[]; key: object; string: string[] } }
    ).getOptions();
    for (const name of Object.keys(key)) {
      const flag = name.length === 1 ? `-${name}` : `--${name}`;
      if (Array.isArray(options[name]) && !array.includes(name)) throw new Error(`Give ${flag} only once.`);
      if (options[name] === "" && string.includes(name)) throw new Error(`${flag} needs a value.`);
      if (Number.isNaN(options[name])) throw new Error(`${flag} needs a number.`);
    }
    return true;
  };
}

await runToExit(() => main(process.argv.slice(2)));
