/** No real agent runs here. Each stand-in prints what its agent's published source or manual says that it prints. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { readCassette } from "../../../src/cassette/cassette-reader.ts";
import { readOutput } from "../../../src/eval/harness/agent-output.ts";
import { CommandAgent } from "../../../src/eval/harness/command-agent.ts";
import { knownAgent } from "../../../src/eval/harness/presets.ts";
import { scratch } from "../../support/paths.ts";
import { recordedSuite, run } from "./sales-suite.ts";

async function standIn(name, script, words = "--model m") {
  const program = join(scratch(), name);
  writeFileSync(program, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const agent = new CommandAgent(`"${program}" ${words}`);
  const { reader, attempts } = await run({ suite: await recordedSuite(), task: ["north"], agent });
  return { ...attempts[0], said: readCassette(reader.logPath, (log) => log.take("north#1").answer) };
}

const lines = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");
const read = (name, stdout) => readOutput(stdout, knownAgent({ env: {}, words: [name] }).output);

test.each([
  [
    "claude",
    /^-p --mcp-config \S+mcp.json --strict-mcp-config --allowedTools mcp__fs__\* --model m --output-format json\nWhat did/,
  ],
  [
    "codex",
    /^exec --skip-git-repo-check -c mcp_servers.fs.url="http:\S+\/fs" -c mcp_servers.fs.default_tools_approval_mode="approve" -c mcp_servers.fs.required=true --model m -- What did/,
  ],
  ["gemini", /^true --approval-mode yolo --output-format json --model m --prompt=What did[\s\S]*"httpUrl"/],
  ["qwen", /^--mcp-config \S+ --yolo --model m --prompt=What did/],
  ["cursor-agent", /^-p --approve-mcps --force --model m -- What did[\s\S]*"url"/],
  ["cline", /^--json --model m -- What did[\s\S]*"connect"/],
  ["opencode", /^run --model m --format json\nWhat did[\s\S]*"remote"/],
])("a stand-in named %s gets its preset's arguments and config", async (name, expected) => {
  const configs = ".gemini/settings.json .cursor/mcp.json opencode.json $CLINE_MCP_SETTINGS_PATH";
  const { said } = await standIn(name, `echo $GEMINI_CLI_TRUST_WORKSPACE "$@"; cat; cat ${configs}; true`);
  expect(said).toMatch(expected);
});

test("the user's own output format is not given a second time", () => {
  const args = knownAgent({ env: {}, words: ["gemini"] }).args(["-o=stream-json"], {});
  expect(args).toEqual(["--approval-mode", "yolo", "-o=stream-json", "--prompt={prompt}"]);
});

const ANSWER = "I do not know";
const SEEN = "north,1200";
const claude = [
  { type: "user", session_id: "s", message: SEEN },
  { type: "result", subtype: "success", session_id: "s", result: ANSWER },
];
const step = (text) => [
  { type: "step_start", sessionID: "s" },
  { type: "text", sessionID: "s", part: { text } },
];
const gemini = (type, more) => ({ type, timestamp: "t", ...more });
const item = (type, text) => ({ type: "item.completed", item: { type, text } });

test.each([
  [
    "cline",
    lines({ type: "agent_event", event: SEEN }, { type: "run_result", finishReason: "completed", text: ANSWER }),
  ],
  ["claude", lines(...claude)],
  ["qwen", JSON.stringify(claude, null, 2)],
  ["cursor-agent", `${ANSWER}\n`],
  ["codex", lines(item("agent_message", SEEN), item("mcp_tool_call", SEEN), item("agent_message", ANSWER))],
  ["gemini", `A notice.\n${JSON.stringify({ session_id: "s", response: ANSWER, stats: { SEEN } }, null, 2)}`],
  [
    "gemini",
    lines(
      gemini("message", { role: "assistant", content: SEEN }),
      gemini("tool_result"),
      ...["I do ", "not know"].map((content) => gemini("message", { role: "assistant", content })),
    ),
  ],
  ["opencode", lines(...step(SEEN), { type: "tool_use", sessionID: "s", part: { SEEN } }, ...step(ANSWER))],
])("of what %s prints, only its last message is the answer", (name, stdout) => {
  expect(read(name, stdout)).toEqual({ answer: ANSWER });
});

test("an agent that was stopped before its result has no answer, and an answer in JSON is kept", () => {
  expect(read("cline", `${lines({ type: "agent_event", event: SEEN })}{"type":"run_res`).answer).toBe("");
  expect(read("codex", '{"total": 1200}').answer).toBe('{"total": 1200}');
});

test.each([
  ["cline", { type: "run_result", finishReason: "error", text: "Overloaded" }],
  ["claude", { type: "result", subtype: "success", is_error: true, session_id: "s", result: "Overloaded" }],
  ["codex", { type: "turn.failed", error: { message: "Overloaded" } }],
  ["opencode", { type: "error", sessionID: "s", error: { name: "APIError", data: { message: "Overloaded" } } }],
])(
  "a failure of the provider that %s reports is an error, also on a command that is spelled out",
  async (name, event) => {
    const attempt = await standIn(name, `echo '${JSON.stringify(event)}'`, "{prompt}");
    expect(attempt).toMatchObject({ verdict: "error", error: expect.stringContaining("Overloaded") });
  },
);

test("an agent behind a proxy is told to reach its servers directly", async () => {
  for (const [name, value] of Object.entries({ HTTP_PROXY: "http://127.0.0.1:1", NO_PROXY: "intranet", no_proxy: "" }))
    vi.stubEnv(name, value);
  const { said } = await standIn("mine", "echo $NO_PROXY $no_proxy").finally(() => vi.unstubAllEnvs());
  expect(said).toBe("intranet,127.0.0.1 intranet,127.0.0.1");
});
