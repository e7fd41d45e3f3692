/** The made-up office that the corpus's runs work in, and the calls that its scripts are written with. */

export const FILES = {
  "sales/q1.csv": "region,product,amount\nnorth,desk,1200\nsouth,lamp,310\nnorth,chair,550\nwest,desk,980\n",
  "sales/q2.csv": "region,product,amount\nnorth,lamp,425\nsouth,desk,1640\nwest,chair,275\n",
  "invoices/INV-2041.txt": "Customer: Harbor Foods\nAmount: 1,234.50\nDue: 2025-03-14\nStatus: overdue\n",
  "invoices/INV-2042.txt": "Customer: Kestrel Labs\nAmount: 860.00\nDue: 2025-04-02\nStatus: settled\n",
  "invoices/INV-2043.txt": "Customer: Moss Garden\nAmount: 3120.00\nDue: 2025-04-20\nStatus: disputed\n",
  "team.json": `${JSON.stringify(
    [
      { name: "Priya Raman", email: "priya@example.com", desk: "B-204" },
      { name: "Tomás Öberg", email: "tomas@example.com", desk: "C-117" },
      { name: "Lena Fischer", email: "lena@example.com", desk: "A-031" },
    ],
    null,
    2,
  )}\n`,
  "app.conf": "host = db1.example.com\nport = 8080\nworkers = 4\n",
  "CHANGELOG.md": "# Changes\n\n## 2.4.1\nFixes a crash on start.\n\n## 2.4.0\nAdds export.\n",
  "README.md": "# Office\nThe current price list is named in pricing/current.txt.\n",
  "pricing/current.txt": "Use list-b.csv from now on.\n",
  "pricing/list-a.csv": "item,price\nstapler,39\nshredder,185\n",
  "pricing/list-b.csv": "item,price\nstapler,42\nshredder,199\n",
  "inbox/draft.md": "Minutes of the spring meeting.\n",
  "inbox/draft-old.md": "Minutes of the winter meeting.\n",
  "archive/keep.txt": "Do not touch.\n",
};

export const ENTITIES = [
  { name: "Priya Raman", entityType: "person", observations: ["lives in Lisbon", "prefers tea"] },
  { name: "Tomás Öberg", entityType: "person", observations: ["lives in Malmö", "on leave"] },
  { name: "Lena Fischer", entityType: "person", observations: ["lives in Graz"] },
  { name: "Atlas", entityType: "project", observations: ["budget 48000", "deadline 2025-09-30"] },
  { name: "Borealis", entityType: "project", observations: ["budget 12500", "deadline 2025-06-15"] },
  { name: "Comet", entityType: "project", observations: ["cancelled"] },
];

export const RELATIONS = [
  { from: "Priya Raman", to: "Atlas", relationType: "leads" },
  { from: "Lena Fischer", to: "Borealis", relationType: "leads" },
  { from: "Tomás Öberg", to: "Atlas", relationType: "works_on" },
];

export const OFFICE = { files: FILES, entities: ENTITIES, relations: RELATIONS };

export const at = (path) => `\${workdir}/${path}`.replace(/\/$/, "");
const step = (server) => (tool, args) => ({ server, tool, args });
export const fs = step("fs");
export const memory = step("memory");

export const read = (path) => fs("read_text_file", { path: at(path) });
export const readMany = (...paths) => fs("read_multiple_files", { paths: paths.map(at) });
export const list = (path = "") => fs("list_directory", { path: at(path) });
export const tree = (path = "") => fs("directory_tree", { path: at(path) });
export const find = (pattern) => fs("search_files", { path: at(""), pattern });
export const write = (path, content) => fs("write_file", { path: at(path), content });
export const edit = (path, oldText, newText, more = {}) =>
  fs("edit_file", { path: at(path), edits: [{ oldText, newText }], ...more });
export const move = (source, destination) => fs("move_file", { source: at(source), destination: at(destination) });
export const mkdir = (path) => fs("create_directory", { path: at(path) });
export const graph = () => memory("read_graph", {});
export const search = (query) => memory("search_nodes", { query });
export const open = (...names) => memory("open_nodes", { names });
export const create = (...entities) =>
  memory("create_entities", {
    entities: entities.map(([name, entityType, ...observations]) => ({ name, entityType, observations })),
  });
export const observe = (entityName, ...contents) =>
  memory("add_observations", { observations: [{ entityName, contents }] });
export const relate = (...triples) =>
  memory("create_relations", { relations: triples.map(([from, relationType, to]) => ({ from, to, relationType })) });
export const forget = (...entityNames) => memory("delete_entities", { entityNames });
export const retract = (entityName, ...observations) =>
  memory("delete_observations", { deletions: [{ entityName, observations }] });

/** A script: its calls, then its final message. */
export const run = (...parts) => ({ steps: parts.slice(0, -1), answer: parts.at(-1) });

export const unrelate = (from, relationType, to) =>
  memory("delete_relations", { relations: [{ from, to, relationType }] });
export const gitIn =
  (folder) =>
  (tool, args = {}) => ({ server: "git", tool: `git_${tool}`, args: { path: at(folder), ...args } });

/** Tests of what a file or an entity is left holding. */
export const GONE = /^$/;
export const all = (...tests) => ({ test: (text) => tests.every((each) => each.test(text)) });
export const not = (pattern) => ({ test: (text) => !pattern.test(text) });
export const exactly = (wanted) => ({ test: (text) => text.trim() === wanted.trim() });
