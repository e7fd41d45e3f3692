import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/paths.ts";

/** From the bottom up. Each may import only those before it. */
const LAYERS = "base mcp cassette replay scoring suite engine live stage eval authoring apps".split(" ");

const sources = new Map(
  readdirSync(join(ROOT, "src"), { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => [file.replaceAll(sep, "/"), readFileSync(join(ROOT, "src", file), "utf8")]),
);

/** Every import of one source file by another, as `[from, to]`: of types and on demand too. */
const imports = [...sources].flatMap(([file, text]) =>
  [...text.matchAll(/(?:from |import\(|import )"(\.[^"]+\.tsx?)"/g)].map(([, to]) => [
    file,
    posix.join(file, "..", to),
  ]),
);

const upward = (edges) => {
  const height = (file) => LAYERS.indexOf(file.split("/")[0]);
  return edges.filter(([from, to]) => height(to) > height(from));
};

/** One circle, or undefined if there is none. */
function circleIn(edges) {
  const targets = new Map();
  for (const [from, to] of edges) targets.set(from, [...(targets.get(from) ?? []), to]);
  const cleared = new Set();
  const search = (node, path) => {
    if (path.includes(node)) return [...path.slice(path.indexOf(node)), node];
    for (const next of cleared.has(node) ? [] : (targets.get(node) ?? [])) {
      const circle = search(next, [...path, node]);
      if (circle) return circle;
    }
    cleared.add(node);
  };
  return [...targets.keys()].map((node) => search(node, [])).find(Boolean);
}

/** The imports between folders of which neither holds the other, each named down to where their paths part. */
const betweenFolders = (edges) =>
  edges.flatMap((edge) => {
    const [from, to] = edge.map((file) => file.split("/").slice(0, -1));
    const parting = from.findIndex((name, index) => name !== to[index]);
    return parting === -1 || parting >= to.length
      ? []
      : [[from, to].map((path) => path.slice(0, parting + 1).join("/"))];
  });

test("src/ holds the layers and nothing else", () => {
  expect(readdirSync(join(ROOT, "src")).sort()).toEqual(LAYERS.toSorted());
  expect(LAYERS.length).toBeLessThanOrEqual(12);
  expect(imports.length).toBeGreaterThan(sources.size);
});

test("no import points up a layer", () => expect(upward(imports)).toEqual([]));

test("no files import each other in a circle", () => expect(circleIn(imports)).toBeUndefined());

test("no folders import each other in a circle", () => expect(circleIn(betweenFolders(imports))).toBeUndefined());

test("these checks find what they look for", () => {
  const edges = [
    ["base/a/x.ts", "base/b/y.ts"],
    ["base/b/z.ts", "base/a/w.ts"],
    ["base/a/w.ts", "apps/main.ts"],
  ];
  expect(upward(edges)).toEqual([["base/a/w.ts", "apps/main.ts"]]);
  expect(circleIn(edges)).toBeUndefined();
  expect(circleIn(betweenFolders(edges))).toEqual(["base/a", "base/b", "base/a"]);
});

const filesWith = (pattern, outside) =>
  [...sources].filter(([file, text]) => !file.startsWith(outside) && pattern.test(text)).map(([file]) => file);

test("only apps/ prints", () => {
  expect(filesWith(/\bconsole\.\w+\(|process\.std(?:out|err)\.write/, "apps/")).toEqual([]);
});

test("only cassette/ reaches a cassette's store", () => {
  expect(filesWith(/\.(?:store|postings)\.\w+[(<]/, "cassette/")).toEqual([]);
});
