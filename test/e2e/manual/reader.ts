import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import Database from "better-sqlite3";
import { expect } from "vitest";
import { BARE_ENV } from "../../support/cli.ts";
import { writeFiles } from "../../support/live-suite.ts";
import { BIN, ROOT, scratch } from "../../support/paths.ts";
import { shell } from "../gate/project.ts";

/** `view` serves until it is stopped, so here it is asked for its page and then stopped. */
const VIEW_ONCE = `reprise() {
  [ "$1" = view ] || { command reprise "$@"; return; }
  coproc VIEW { exec reprise "$@"; }
  local pid=$VIEW_PID url
  read -r url <&"\${VIEW[0]}"
  node -e 'fetch(process.argv[1]).then(({ ok }) => process.exit(ok ? 0 : 1))' "$url"
  kill "$pid"; wait "$pid"
}
`;
export const ORDERS = `CREATE TABLE orders (id INTEGER PRIMARY KEY, total INTEGER, status TEXT);
  INSERT INTO orders VALUES (1002, 75, 'paid'), (1003, 240, 'paid')`;

export function blocksOf(page: string) {
  const blocks = readFileSync(join(ROOT, page), "utf8").matchAll(/^```(\w*)\n(.*?)^```$/gms);
  return Array.from(blocks, ([, kind, text]) => ({ kind, text }));
}

/** Someone in an empty folder, with `reprise` on the PATH and a scripted agent, who follows pages of the manual. */
export function reader(variables = {}, folders: string[] = []) {
  const [folder, bin] = [scratch(), scratch()];
  symlinkSync(BIN, join(bin, "reprise"));
  symlinkSync(execFileSync("sh", ["-c", "command -v python3"], { encoding: "utf8" }).trim(), join(bin, "python"));
  copyFileSync(join(ROOT, "test/e2e/manual/agent.py"), join(folder, "agent.py"));
  const PATH = [bin, ...folders, BARE_ENV.PATH].join(delimiter);
  const env = {
    PATH,
    HOME: scratch(),
    PLAN: join(bin, "plan.json"),
    AGENT: "python agent.py {mcp_url} {prompt}",
    ...variables,
  };
  const type = async (script: string, code = 0) => {
    const { code: found, output } = await shell(VIEW_ONCE + script, folder, env);
    expect(found, script + output).toBe(code);
    return output;
  };
  return {
    folder,
    env,
    type,
    plan: (calls, answer = "done") => writeFileSync(env.PLAN, JSON.stringify({ calls, answer })),
    /** A SQLite database in `data/`, and an agent's config that names it. */
    withShop() {
      mkdirSync(join(folder, "data"));
      new Database(join(folder, "data/shop.db")).exec(ORDERS).close();
      const db = { command: "node", args: [join(ROOT, "test/support/corpus/shop/server.js"), "./data/shop.db"] };
      writeFiles(folder, { ".mcp.json": JSON.stringify({ mcpServers: { db } }) });
    },
    /** Runs each `sh` block, saves each `yaml` block that names its file, and looks for each `text` block in the output. */
    async follow(blocks, before: (script: string) => unknown = () => {}) {
      expect(blocks.filter(({ kind }) => kind === "sh")).not.toEqual([]);
      let output = "";
      for (const { kind, text } of blocks) {
        if (kind === "text") for (const line of text.trimEnd().split("\n")) expect(output).toContain(line);
        else if (kind === "yaml") writeFiles(folder, { [/^# (\S+)\n/.exec(text)[1]]: text });
        else {
          expect(kind).toBe("sh");
          await before(text);
          output = await type(text, Number(/# exits with (\d)/.exec(text)?.[1] ?? 0));
        }
      }
    },
  };
}
