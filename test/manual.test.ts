import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/paths.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const filesIn = (folder, ending) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => `${folder}/${name}`);
const prose = (page) => read(page).replace(/^```.*?^```$/gms, "");
const headingsOf = (page) => Array.from(prose(page).matchAll(/^#+ (.*)$/gm), ([, title]) => title);
const anchorOf = (title) =>
  title
    .toLowerCase()
    .replace(/[^\w\- ]/g, "")
    .replaceAll(" ", "-");
const PAGES = ["README.md", ...filesIn("docs", ".md")];

test("every link in the manual leads to a file and a heading that exist", () => {
  const broken = PAGES.flatMap((page) =>
    Array.from(prose(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)\s]*))?\)/g)).flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      const found = existsSync(join(ROOT, target)) && (!anchor || headingsOf(target).map(anchorOf).includes(anchor));
      return found ? [] : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("the README names every page", () => {
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`](${page})`))).toEqual([]);
});

test("the guide to inconclusive attempts is headed by the checker's own messages", () => {
  const checker = filesIn("src/scoring/check", ".ts").map(read).join("");
  const parts = headingsOf("docs/guides/inconclusive.md")
    .slice(1)
    .flatMap((title) => title.split("…"));
  expect(parts.length).toBeGreaterThan(20);
  expect(parts.filter((part) => !checker.includes(part.trim()))).toEqual([]);
});
