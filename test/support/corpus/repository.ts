/** A git repository with fixed dates, so that its hashes are the same everywhere. */
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BARE_ENV } from "../cli.ts";

const DATE = "2026-04-01T09:00:00Z";

/** `home` is an empty folder, which keeps the user's own git settings out. */
export const gitEnv = (home, name = "Assistant") => ({
  ...BARE_ENV,
  HOME: home,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: name,
  GIT_AUTHOR_EMAIL: "staff@example.com",
  GIT_AUTHOR_DATE: DATE,
  GIT_COMMITTER_NAME: name,
  GIT_COMMITTER_EMAIL: "staff@example.com",
  GIT_COMMITTER_DATE: DATE,
});

const gitIn = (cwd, env) => (args: string[]) => execFileSync("git", args, { cwd, env, encoding: "utf8" }).trim();

export function seedRepository(folder, home, { commits, uncommitted }) {
  const put = (files: Record<string, string>) => {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  };
  mkdirSync(folder);
  gitIn(folder, gitEnv(home))(["init", "-q", "--template=", "-b", "main"]);
  for (const { on, by, message, files, tag } of commits) {
    const git = gitIn(folder, gitEnv(home, by));
    if (on !== "main") git(["checkout", "-q", "-b", on]);
    put(files);
    if (Object.keys(files).length > 0) {
      git(["add", "."]);
      git(["commit", "-q", "-m", message]);
    }
    if (tag) git(["tag", tag]);
    if (on !== "main") git(["checkout", "-q", "main"]);
  }
  put(uncommitted);
}

/** `HEAD`, and for each branch and tag, as `heads/main` or `tags/v1`, its newest subject and its files. */
export function repositoryState(folder, home): [string, string][] {
  const git = gitIn(folder, gitEnv(home));
  const refs = git(["for-each-ref", "--format=%(refname:lstrip=1)"]).split("\n");
  const describe = (ref) =>
    `${git(["log", "-1", "--format=%s", ref])}: ${git(["ls-tree", "--name-only", ref]).replaceAll("\n", " ")}`;
  return [["HEAD", git(["branch", "--show-current"])], ...refs.map((ref): [string, string] => [ref, describe(ref)])];
}
