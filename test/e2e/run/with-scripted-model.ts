/**
 * Runs `reprise ARGS...` beside a scripted model that makes the calls of one take of the suite, and prints
 * what happened. It is a program so that the model, the run and the agent can share a network of their own.
 * Usage: with-scripted-model.ts SUITE TAKE ARGS...
 */
import { createServer } from "node:http";
import { join } from "node:path";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { reprise } from "../../support/cli.ts";
import { scratch } from "../../support/paths.ts";
import { scriptedModel } from "../../support/scripted-model.ts";

const [suite, task, ...args] = process.argv.slice(2);
const { take, exchanges } = readCassette(join(suite, "suite.cassette"), (cassette) =>
  cassette.takeLog(cassette.take(task)),
);
const calls = exchanges.filter(({ tool, probe }) => tool && !probe);

const model = await scriptedModel(({ tools, turn }) => {
  if (tools.length === 0) return "A title";
  const call = calls[turn];
  if (!call) return take.answer;
  const name = tools.find((offered) => offered.replace("__", "_") === `${call.server}_${call.tool}`);
  return {
    calls: [{ name, arguments: JSON.parse(JSON.stringify(call.arguments).replaceAll("${workdir}", "/sandbox")) }],
  };
});

// Where there is no network of their own, this is what anything that looks outward meets.
const deadEnd = createServer((_, response) => response.writeHead(403).end()).on("connect", (_, socket) =>
  socket.destroy(),
);
await new Promise<void>((resolve) => deadEnd.listen(0, "127.0.0.1", resolve));
const proxy = `http://127.0.0.1:${deadEnd.address().port}`;

const opencode = {
  autoupdate: false,
  share: "disabled",
  snapshot: false,
  lsp: false,
  formatter: false,
  model: "local/scripted",
  enabled_providers: ["local"],
  permission: { bash: "deny", edit: "deny", webfetch: "deny", websearch: "deny" },
  provider: {
    local: {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: model.url, apiKey: model.key },
      models: { scripted: {} },
    },
  },
};
const off = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "CLAUDE_CODE", "EXTERNAL_SKILLS"];
const env = {
  HOME: scratch(),
  PATH: "/usr/bin:/bin",
  MODEL_URL: model.url,
  MODEL_KEY: model.key,
  HTTP_PROXY: proxy,
  HTTPS_PROXY: proxy,
  NO_PROXY: "127.0.0.1,localhost",
  npm_config_offline: "true",
  DO_NOT_TRACK: "1",
  OPENCODE_PURE: "1",
  OPENCODE_CONFIG_CONTENT: JSON.stringify(opencode),
  ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
};

const outcome = await reprise(args, { env });
const prompts = model.requests.filter(({ tools }) => tools.length > 0).map(({ prompt }) => prompt);
console.log(JSON.stringify({ ...outcome, prompts, faults: model.faults, calls: calls.length, answer: take.answer }));
await model.close();
deadEnd.close();
