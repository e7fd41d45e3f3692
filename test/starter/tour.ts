import { readdirSync } from "node:fs";
import { join, relative } from "node:path";

const SEARCHES = [
  ...[
    "Priya Raman",
    "Sam Okafor",
    "Sam Whitlock",
    "Mara",
    "Mara Voss",
    "Andes Verde",
    "Rift Valley Traders",
    "Meridian",
  ],
  ...[
    "supplier",
    "customer",
    "person",
    "lead time",
    "extension",
    "Harbour",
    "minimum order",
    "Wholesale",
    "Swift Parcel",
  ],
  ...["returns", "lease", "expenses", "batch", "web shop", "accounts", "bookkeeping", "Cerrado"],
];

const GLOBS = ["*", "**", "**/*", "**/*.md", "**/*.csv", "**/*.txt"];

const REVISIONS = ["main", "harbour", "feature/gift-cards", "fix/rounding", "v1.0.0", "v1.1.3"];
const GIT_LOOKS = [
  ...[1, 2, 3, 5, 10, 20].map((maxCount) => ["git_log", { maxCount }]),
  ...[1, 2].flatMap((maxCount) => [{ patch: true }, { stat: true }].map((more) => ["git_log", { maxCount, ...more }])),
  ...REVISIONS.flatMap((branch) => [{}, { maxCount: 1 }].map((more) => ["git_log", { branch, ...more }])),
  ...REVISIONS.map((object) => ["git_show", { object }]),
  ...["src/vat.js", "src/cart.js", "config/shipping.json"].flatMap((filePath) => [
    ["git_blame", { filePath }],
    ...[{}, { patch: true }, { maxCount: 1 }].map((more) => ["git_log", { filePath, ...more }]),
  ]),
  ...[{}, { target: "HEAD" }, { staged: true }, { paths: ["config/shipping.json"] }].flatMap((args) =>
    [{}, { autoExclude: false }, { includeUntracked: true }].map((more) => ["git_diff", { ...args, ...more }]),
  ),
  ...[{ all: true }, { merged: true }, { merged: "main" }, { noMerged: true }, { noMerged: "main" }].map((args) => [
    "git_branch",
    args,
  ]),
];

/** Every choice of one or more of these, in their order. */
const selectionsOf = (items) =>
  Array.from({ length: 2 ** items.length - 1 }, (_, mask) => items.filter((_, place) => ((mask + 1) >> place) & 1));

/**
 * The reads that an agent tries while it finds its way, where `widen` cannot know them: search words, paths relative
 * to each file server's folder, and git calls that leave the path out.
 */
export function tourOf(world: string) {
  const calls = [];
  const add = (server, tool, args = {}) => calls.push({ server, tool, args });
  for (const server of ["docs", "archive"]) {
    add(server, "list_allowed_directories");
    for (const tool of ["list_directory", "directory_tree"]) add(server, tool, { path: "." });
    for (const [path, isFile] of pathsIn(join(world, server)))
      add(server, isFile ? "read_text_file" : "list_directory", { path });
  }
  for (const query of SEARCHES) add("memory", "search_nodes", { query });
  const reads = [
    ["git_status"],
    ["git_log"],
    ["git_diff"],
    ["git_branch", { mode: "list" }],
    ["git_tag", { mode: "list" }],
    ["git_show", { object: "HEAD" }],
  ];
  for (const [tool, args] of reads) add("git", tool, { path: "${workdir}/shop", ...args });
  for (const [tool, args] of reads) add("git", tool, args);
  add("git", "git_set_working_dir", { path: "${workdir}/shop" });
  for (const [tool, args] of reads) add("git", tool, args);
  return { calls, answer: undefined };
}

/** Globs, several files at once, and git's options. There are too many to widen around each. */
export function closerLooksAt(world: string) {
  const calls = GIT_LOOKS.map(([tool, args]) => ({ server: "git", tool, args: { path: "${workdir}/shop", ...args } }));
  const add = (server, tool, args) => calls.push({ server, tool, args });
  for (const server of ["docs", "archive"]) {
    const paths = pathsIn(join(world, server));
    const files = paths.flatMap(([path, isFile]) => (isFile ? path : []));
    const folders = paths.flatMap(([path, isFile]) => (isFile ? [] : path));
    const at = (path) => `\${workdir}/${server}/${path}`;
    const words = new Set(files.flatMap((path) => path.replace(/\.\w+$/, "").match(/[a-z]{4,}/g) ?? []));
    const stems = [...words].flatMap((word) => [word, word.replace(/s$/, "")]);
    const globs = [...GLOBS, ...folders.map((folder) => `${folder}/*`), ...stems.map((stem) => `**/*${stem}*`)];
    for (const pattern of new Set(globs)) add(server, "search_files", { path: `\${workdir}/${server}`, pattern });
    for (const folder of folders) {
      const inside = files.filter((path) => path.startsWith(`${folder}/`));
      for (const some of inside.length > 4 ? [inside] : selectionsOf(inside))
        add(server, "read_multiple_files", { paths: some.map(at) });
      add(server, "read_multiple_files", { paths: inside });
    }
    add(server, "read_multiple_files", { paths: files.map(at) });
  }
  return { calls, answer: undefined };
}

function pathsIn(root: string) {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true });
  return entries.map((entry) => [relative(root, join(entry.parentPath, entry.name)), entry.isFile()]).sort();
}
