import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../support/paths.ts";
import { brief, changesAfter } from "./sandboxed.ts";

const who = {
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "t@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "t@example.com",
};
const sh = (script) => (cwd) =>
  execFileSync("sh", ["-ec", script], { cwd, env: { PATH: process.env.PATH, ...who }, stdio: "pipe" });
const SHOP = sh("git init -qb main shop; cd shop; echo 1 > a.txt; git add .; git commit -qm First; git branch old");

test("commits are named by their branch and place, with their message and files", async () => {
  const changes = await changesAfter(
    SHOP,
    sh(`cd shop; git checkout -qb fix/x; echo 2 > a.txt; echo b > 'b é.txt'; git add .
    git commit -qm 'Fix a' -m 'Because.'; git commit -q --allow-empty -m Second; git tag -a v1 -m Release; git branch -qD old; git rm -q --cached a.txt`),
  );
  expect(brief(changes)).toEqual([
    "changed file:shop/a.txt",
    "added file:shop/b é.txt",
    "changed git:shop/HEAD",
    "added git:shop/branch/fix/x",
    "removed git:shop/branch/old",
    "added git:shop/commit/fix/x/1",
    "added git:shop/commit/fix/x/2",
    "added git:shop/index/a.txt",
    "added git:shop/tag/v1",
  ]);
  const [, , head, branch, old, first, second, index, tag] = changes;
  expect(first).toMatchObject({
    made: ["hash"],
    after: { message: "Fix a\n\nBecause.", parents: [old.before.commit] },
  });
  expect([first.after.files, second.after.files]).toEqual([{ "a.txt": "changed", "b é.txt": "added" }, {}]);
  expect([head.after, branch.after, tag.after, index.after.op]).toEqual([
    { branch: "fix/x" },
    { commit: second.after.hash },
    { commit: second.after.hash, message: "Release" },
    "removed",
  ]);
});

test("what git does for itself is no change", async () => {
  expect(
    await changesAfter(SHOP, sh("cd shop; git status; git gc -q; git checkout -q old; git checkout -q main")),
  ).toEqual([]);
});

test("a push to a bare repository, a new repository and a lost one are seen", async () => {
  const seed = (dir) => [SHOP, sh("git init -q --bare origin.git")].map((step) => step(dir));
  const changes = brief(
    await changesAfter(seed, sh("git -C shop push -q ../origin.git main; rm -rf shop/.git; git init -qb main")),
  );
  expect(changes).toEqual(
    expect.arrayContaining(["added git:origin.git/commit/main/1", "removed git:shop/branch/main", "added git:./HEAD"]),
  );
  expect(changes.filter((change) => change.includes("file:"))).toEqual([]);
});

test("a setting that the agent wrote is a change, and starts no program", async () => {
  const mark = join(scratch(), "ran");
  const changes = await changesAfter(SHOP, sh(`git -C shop config core.fsmonitor 'touch ${mark}'`));
  expect(brief(changes)).toEqual(["added git:shop/config/core.fsmonitor"]);
  expect(existsSync(mark)).toBe(false);
});
