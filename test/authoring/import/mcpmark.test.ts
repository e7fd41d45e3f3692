import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { importSuite } from "../../../src/authoring/import/import.ts";
import { planned, run } from "../../eval/harness/sales-suite.ts";
import { writeFiles } from "../../suite/pack/packing.ts";
import { FILESYSTEM_SERVER, scratch } from "../../support/paths.ts";
import { imported } from "./importing.ts";

const VERIFIER = `import os, sys
from pathlib import Path
from tasks.utils import words
folder, label = Path(os.environ["FILESYSTEM_TEST_DIR"]), (Path(__file__).parent / "label.txt").read_text()
done = (folder / "start.txt").exists() and (folder / words.NAME).exists() and (folder / words.NAME).read_text() == label
sys.exit(0 if __name__ == "__main__" and done else 1)
`;
const task = (folder, verifier, meta?) => ({
  [`tasks/${folder}/description.md`]: "\ufeffWrite the answer in ${workdir} now.\r\n",
  [`tasks/${folder}/verify.py`]: verifier,
  ...(meta && { [`tasks/${folder}/meta.json`]: meta }),
});
const FILES = {
  ...task("filesystem/standard/desk/folder_name", VERIFIER, {
    task_id: "answer",
    category_id: "desk",
    difficulty: "L3",
    tags: ["writing"],
  }),
  "tasks/filesystem/standard/desk/folder_name/label.txt": "42",
  "tasks/utils/words.py": 'NAME = "answer.txt"',
  ...task("filesystem/easy/desk/lacking", "import no_such_module"),
  ...task("filesystem/easy/desk/hiding", "try:\n    import no_such_module\nexcept Exception:\n    raise SystemExit(1)"),
  ...task("filesystem/easy/desk/talking", 'import os\nassert "write_file" in open(os.environ["MCP_MESSAGES"]).read()'),
};

test("verifiers score a plain run against the given state, and a missing module is no failure of the agent", async () => {
  const state = writeFiles(scratch(), { "desk/start.txt": "" });
  const servers = { filesystem: { command: process.execPath, args: [FILESYSTEM_SERVER, "${workdir}"] } };
  const config = join(writeFiles(scratch(), { "reprise.yaml": { servers } }), "reprise.yaml");
  const { out, tasks } = await imported("mcpmark", FILES, { state, config });
  expect(tasks[0]).toMatchObject({
    task_id: "desk__answer",
    prompt: "Write the answer in ${workdir} now.",
    tags: ["filesystem", "standard", "L3", "writing"],
  });
  const write = (content) => [["filesystem__write_file", { path: "@/answer.txt", content }]];
  const agent = planned({ "desk__answer#1": write("42"), "desk__answer#2": write("41"), "desk__talking#1": write("") });
  const { verdicts, attempts } = await run({ suite: out, agent, k: 2 });
  expect(Object.values(verdicts)).toEqual(["pass", "fail", "error", "error", "error", "error", "pass", "fail"]);
  expect(attempts[2].reason).toMatch(/127/);
});

test("each service gets its own server and environment, and what is missing is said", async () => {
  const { config, tasks, notes, skipped } = await imported("mcpmark", {
    ...task("postgres/standard/lego/count", ""),
    ...task("postgres/standard/empty/fill", ""),
    "tasks/postgres/standard/empty/fill/prepare_environment.py": "",
    ...task("github/easy/shop/close", "", { meta_data: { stateUrl: "https://code.test/org/the-shop" } }),
    ...task("filesystem/easy/desk/tidy", ""),
    "tasks/notion/easy/trip/half/description.md": "Plan.",
  });
  const [tidy, fill, count, close] = tasks;
  expect([Object.keys(config.servers), tidy.enabled_tools]).toEqual([
    ["filesystem", "github", "postgres"],
    ["filesystem.*"],
  ]);
  expect([fill, count].map(({ sandbox }) => sandbox.setup[4])).toEqual(["script", "template"]);
  expect(count.checkpoints[0].probe.env).toMatchObject({
    POSTGRES_DATABASE: "${sandbox_id}",
    POSTGRES_HOST: "${env:POSTGRES_HOST}",
  });
  expect(close.prompt).toContain("repository the-shop");
  expect(notes).toMatch(/world\/filesystem\/desk.*on github.*database "lego"/s);
  expect(skipped).toEqual(["tasks/notion/easy/trip/half: it has no verify.py."]);
});

test("a prompt names its site or its repository's owner, and a Notion verifier gets its page", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("GITHUB_EVAL_ORG", "acme").stubEnv("WEBARENA_BASE_URL", "");
  const { tasks } = await imported("mcpmark", {
    ...task("github/easy/a-shop/close", ""),
    ...task("notion/easy/b-trip/plan", ""),
    ...task("playwright_webarena/easy/reddit/post", ""),
    ...task("playwright_webarena/easy/shopping_admin/count", ""),
  });
  const [github, notion, ...sites] = tasks.map(({ prompt, checkpoints }) => ({ prompt, ...checkpoints[0].probe }));
  expect(github).toMatchObject({ prompt: expect.stringContaining("acme/a-shop"), env: { GITHUB_EVAL_ORG: "acme" } });
  expect(notion.command.at(-1)).toBe("${env:NOTION_PAGE_B_TRIP}");
  expect(sites).toMatchObject(
    ["http://localhost:9999", "http://localhost:7780/admin"].map((site) => ({
      prompt: expect.stringContaining(site),
      env: { WEBARENA_BASE_URL: site },
    })),
  );
});

test("a service that is a link to another is not counted twice", async () => {
  const tasks = join(writeFiles(scratch(), task("postgres/standard/lego/count", "")), "tasks");
  symlinkSync("postgres", join(tasks, "supabase"));
  expect((await importSuite("mcpmark", [tasks, join(tasks, "supabase")], { out: join(scratch(), "out") })).tasks).toBe(
    1,
  );
});
