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

/**
 * The reads that an agent tries while it finds its way, where `widen` cannot know them: search words, paths relative
 * to each file server's folder, and git calls that leave the path out.
 */
export function tourOf(world: string) {
  const calls = [];
  const add = (server, tool, args = {}) => calls.push({ server, tool, args });
  for (const server of ["docs", "archive"]) {
    const root = join(world, server);
    add(server, "list_allowed_directories");
    for (const tool of ["list_directory", "directory_tree"]) add(server, tool, { path: "." });
    const entries = readdirSync(root, { recursive: true, withFileTypes: true });
    const paths = entries.map((entry) => [relative(root, join(entry.parentPath, entry.name)), entry.isFile()]).sort();
    for (const [path, isFile] of paths) add(server, isFile ? "read_text_file" : "list_directory", { path });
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
