import { execFile } from "node:child_process";
import { devNull } from "node:os";
import { promisify } from "node:util";
import { asArray, asString, type JsonObject } from "../../base/json/json.ts";
import { messageOf } from "../../base/reprise-error.ts";
import { type Comparison, type Side, stepOf, unreadable } from "./comparison.ts";

const MAX_COMMITS = 1000;
const OPS: Record<string, string> = { A: "added", D: "removed", U: "unmerged" };
/** The agent could write the repository's own settings, and these would let them start a program. */
const GUARDS = ["core.fsmonitor=false", "log.showSignature=false", "protocol.allow=never"].flatMap((one) => [
  "-c",
  one,
]);

/** A repository by meaning, but for its commits. */
export interface GitState {
  gitDir: string;
  /** By the end of their targets. */
  values: Map<string, JsonObject>;
}

export async function readGit(gitDir: string, bare: boolean): Promise<GitState> {
  const [refs, config, branch, head] = await Promise.all([
    git(gitDir, ["for-each-ref", "--format=%(refname)%00%(objectname)%00%(*objectname)%00%(contents)%00%01"]),
    git(gitDir, ["config", "--local", "--list", "-z"]),
    git(gitDir, ["symbolic-ref", "-q", "--short", "HEAD"], true),
    git(gitDir, ["rev-parse", "-q", "--verify", "HEAD"], true),
  ]);
  const values = new Map<string, JsonObject>([["HEAD", branch ? { branch: branch.trim() } : { commit: head.trim() }]]);
  for (const entry of refs.split("\0\x01\n").filter(Boolean)) {
    const [ref = "", object, tagged, message = ""] = entry.split("\0");
    const name = ref.replace(/^refs\/(heads\/|tags\/)?/, (_, kind) =>
      kind ? (kind === "tags/" ? "tag/" : "branch/") : "ref/",
    );
    values.set(name, tagged ? { commit: tagged, message: message.trim() } : { commit: object });
  }
  for (const [, key, value] of config.matchAll(/([^\0\n]+)\n?([^\0]*)\0/g))
    values.set(`config/${stepOf(key)}`, { value });
  if (!bare) {
    const tree = head || (await git(gitDir, ["hash-object", "-t", "tree", devNull]));
    const staged = await git(gitDir, ["diff-index", "--cached", "--raw", "-z", "--no-renames", tree.trim()]);
    for (const [, blob, status = "", path] of staged.matchAll(/ (\w+) (\w)\0([^\0]+)\0/g)) {
      values.set(`index/${path}`, { op: OPS[status] ?? "changed", blob });
    }
  }
  return { gitDir, values };
}

/** A new commit is named by its branch and its place there, since its hash differs from one take to the next. */
export async function compareGit(
  into: Comparison,
  repository: string,
  { before, after }: Record<Side, GitState | undefined>,
): Promise<void> {
  const prefix = `git:${repository}`;
  const known = new Set([...(before?.values.values() ?? [])].flatMap(({ commit }) => asString(commit) ?? []));
  for (const [name, value] of before?.values ?? []) into.set("before", `${prefix}/${name}`, value);
  if (!after) return;
  for (const [name, value] of after.values) {
    const tip = asString(value.commit);
    const commits = tip && !known.has(tip) ? await newCommits(after.gitDir, tip, known) : [];
    into.set("after", `${prefix}/${name}`, value, commits.length > 0 ? ["commit"] : value.blob ? ["blob"] : []);
    if (name !== "HEAD" && !name.startsWith("branch/")) continue;
    const hashes = new Set(commits.map(({ hash }) => hash));
    for (const [index, commit] of commits.entries()) {
      const made = asArray(commit.parents).some((parent) => hashes.has(parent)) ? ["hash", "parents"] : ["hash"];
      into.set("after", `${prefix}/commit/${name.replace(/^branch\//, "")}/${index + 1}`, commit, made);
    }
  }
}

async function newCommits(gitDir: string, tip: string, known: ReadonlySet<string>): Promise<JsonObject[]> {
  const order = ["--topo-order", "--reverse", `--max-count=${MAX_COMMITS}`, "--ignore-missing", "--stdin"];
  const shape = [
    "-z",
    "--format=%x01%H%x00%P%x00%B",
    "--name-status",
    "--no-renames",
    "--root",
    "--diff-merges=first-parent",
  ];
  const log = await git(
    gitDir,
    ["log", ...order, ...shape],
    false,
    [tip, ...[...known].map((hash) => `^${hash}`)].join("\n"),
  );
  return `\0${log}`
    .split("\0\x01")
    .slice(1)
    .map((entry) => {
      const [hash, parents = "", message = "", ...rest] = entry.split("\0");
      const files = rest.flatMap((path, index) =>
        index % 2 === 1 ? [[path, OPS[rest[index - 1]?.trim() ?? ""] ?? "changed"]] : [],
      );
      return {
        hash,
        message: message.trim(),
        files: Object.fromEntries(files),
        parents: parents.split(" ").filter(Boolean),
      };
    });
}

/** With `mayLack`, exit code 1 means that there is no such thing. */
async function git(gitDir: string, args: string[], mayLack = false, input = ""): Promise<string> {
  const env = {
    PATH: process.env.PATH,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: devNull,
    GIT_OPTIONAL_LOCKS: "0",
    LC_ALL: "C",
  };
  const running = promisify(execFile)("git", [...GUARDS, `--git-dir=${gitDir}`, ...args], {
    env,
    maxBuffer: 2 ** 28,
    timeout: 60_000,
  });
  running.child.stdin?.on("error", () => {}).end(input);
  try {
    return (await running).stdout;
  } catch (error) {
    const { code, stderr } = error as { code?: unknown; stderr?: string };
    if (mayLack && code === 1) return "";
    throw unreadable(gitDir, code === "ENOENT" ? "git is not on the PATH" : stderr?.trim() || messageOf(error));
  }
}
