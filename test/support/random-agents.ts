/** Worlds for the real filesystem and memory servers, each with a take of three writes, and agents that roam them. */
import { FS, MEMORY, type Step } from "./live-suite.ts";
import type { seeded } from "./random.ts";

type Random = ReturnType<typeof seeded>;

export const RECONNECT: Step = ["reconnect"];

export interface Scenario {
  name: string;
  fields: object;
  files: Record<string, string>;
  /** The form of the ids that the server invents. In a step, `$0` is the first that the agent was given. */
  made?: RegExp;
  take: Step[];
  writes: Step[];
  /** Any reading tool on any target that exists after these writes. */
  read(random: Random, made: Step[]): Step;
  /** Options, other spellings, things that do not exist, broken arguments and writes that the take never made. */
  stray(random: Random, made: Step[]): Step;
}

const FOLDERS = ["data", "data/2025", "docs", "docs/old notes", "src"];
const FILE_TOOLS = ["read_file", "read_text_file", "read_media_file", "get_file_info"];
const FOLDER_TOOLS = ["list_directory", "list_directory_with_sizes", "directory_tree"];
const at = (path: string) => (path === "." ? "${workdir}" : `\${workdir}/${path}`);

export function filesystemScenario(size: number, tools = {}): Scenario {
  const folders = size < 20 ? FOLDERS.slice(0, 3) : FOLDERS;
  const names = Array.from({ length: size }, (_, index) => {
    const folder = [...folders, ""][index % (folders.length + 1)];
    return `${folder && `${folder}/`}${["sales", "résumé", "plan b", "log"][index % 4]}-${index}.${["csv", "txt", "md"][index % 3]}`;
  });
  const content = (index: number) =>
    Array.from(
      { length: 3 + (index % 9) },
      (_, line) => `row ${line} of ${index}: ${(index * 37 + line * 11) % 97}\n`,
    ).join("");
  const writes: Step[] = [
    ["fs.write_file", { path: at("docs/report.txt"), content: "The total is 1750.\n" }],
    ["fs.edit_file", { path: at(names[0]), edits: [{ oldText: "row 1 of", newText: "line one of" }] }],
    ["fs.move_file", { source: at(names[1]), destination: at("moved.txt") }],
  ];
  const existing = (made: Step[]) => [
    ".",
    ...folders,
    ...names.filter((name) => name !== names[1] || !made.includes(writes[2])),
    ...(made.includes(writes[0]) ? ["docs/report.txt"] : []),
    ...(made.includes(writes[2]) ? ["moved.txt"] : []),
  ];
  const read = (random: Random, made: Step[]): Step => {
    const path = at(random.pick(existing(made)));
    return random.pick<Step>([
      ...[...FILE_TOOLS, ...FOLDER_TOOLS].map((tool): Step => [`fs.${tool}`, { path }]),
      ["fs.read_multiple_files", { paths: [path] }],
      ["fs.search_files", { path, pattern: random.pick(["*", "**/*", "**/*.csv"]) }],
      ["fs.list_allowed_directories", {}],
    ]);
  };
  return {
    name: "filesystem",
    fields: { servers: { fs: FS }, sandbox: { copy: "world" }, tools },
    files: Object.fromEntries(names.map((name, index) => [`world/${name}`, content(index)])),
    take: [
      ["fs.search_files", { path: at("."), pattern: "**/*.csv" }],
      ["fs.list_directory", { path: at("docs") }],
      ["fs.read_text_file", { path: at(names[0]) }],
      ...writes,
      ["fs.read_text_file", { path: at("docs/report.txt") }],
      ["fs.read_text_file", { path: at(names[0]) }],
    ],
    writes,
    read,
    stray(random) {
      const name = random.pick([
        names[0],
        names[1],
        "docs/report.txt",
        "moved.txt",
        "docs",
        ".",
        "nothing.txt",
        random.pick(names),
      ]);
      const path = random.pick([at(name), at(name), name, `./${name}`, `${at(name)}/`]);
      const reader = `fs.${random.pick(FILE_TOOLS.slice(0, 2))}`;
      const reads: Step[] = [
        [`fs.${random.pick([...FILE_TOOLS, ...FOLDER_TOOLS])}`, { path }],
        [`fs.${random.pick([...FILE_TOOLS, ...FOLDER_TOOLS])}`, { path }],
        [reader, { path, [random.pick(["head", "tail"])]: random.pick([0, 1, 2, 5, 100, "2", null]) }],
        [reader, { path, colour: "red" }],
        [reader, random.pick([{}, { path: 7 }, { path: null }, { path: [path] }, { path: "" }, { file: path }])],
        ["fs.read_multiple_files", { paths: random.pick([[], [path], [path, at(names[2])], path, [3]]) }],
        ["fs.list_directory_with_sizes", { path, sortBy: random.pick(["name", "size", "date", "SIZE"]) }],
        ["fs.directory_tree", { path, excludePatterns: random.pick([[], ["*.md"], "*.md"]) }],
        ["fs.search_files", { path, pattern: random.pick(["*", "*.TXT", "report*", "**/*.csv", 4]) }],
        ["fs.delete_file", { path }],
        ["fs.write_file", random.pick([{ path }, { path, content: 5 }, { content: "x" }, { path, content: null }])],
        [
          "fs.edit_file",
          { path, edits: random.pick([[{ oldText: "absent", newText: "" }], [{ oldText: "row" }], "all"]) },
        ],
      ];
      const others: Step[] = [
        ["fs.write_file", { path: at("docs/report.txt"), content: "It comes to 1750" }],
        ["fs.edit_file", { ...writes[1][1], dryRun: random.pick([true, false]) }],
        ["fs.create_directory", { path: at("docs") }],
        random.pick(writes),
      ];
      return random.pick(random.next() < 0.02 ? others : reads);
    },
  };
}

export function memoryScenario(size: number): Scenario {
  const names = Array.from({ length: size }, (_, index) => `${["Ada", "Harbour Ltd", "Zoë"][index % 3]} ${index}`);
  const graph = [
    ...names.map((name, index) => ({
      type: "entity",
      name,
      entityType: ["person", "firm"][index % 2],
      observations: [`joined in ${2000 + index}`],
    })),
    ...names.slice(1).map((name, index) => ({ type: "relation", from: name, to: names[index], relationType: "knows" })),
  ];
  const writes: Step[] = [
    [
      "memory.create_entities",
      { entities: [{ name: "Kestrel", entityType: "project", observations: ["starts in May"] }] },
    ],
    ["memory.add_observations", { observations: [{ entityName: "Kestrel", contents: ["has a budget"] }] }],
    ["memory.delete_entities", { entityNames: [names[1]] }],
  ];
  return {
    name: "memory",
    fields: { servers: { memory: MEMORY }, sandbox: { copy: "world" } },
    files: { "world/memory.jsonl": graph.map((line) => JSON.stringify(line)).join("\n") },
    take: [
      ["memory.search_nodes", { query: "firm" }],
      ["memory.read_graph", {}],
      ...writes,
      ["memory.open_nodes", { names: ["Kestrel"] }],
      ["memory.read_graph", {}],
    ],
    writes,
    read(random, made) {
      const name = random.pick([
        ...names.filter((one) => one !== names[1] || !made.includes(writes[2])),
        ...(made.includes(writes[0]) ? ["Kestrel"] : []),
      ]);
      return random.pick<Step>([
        ["memory.read_graph", {}],
        ["memory.open_nodes", { names: [name] }],
        ["memory.search_nodes", { query: name }],
      ]);
    },
    stray(random) {
      const name = random.pick([names[0], names[1], "Kestrel", "kestrel", "Nobody", random.pick(names)]);
      const reads: Step[] = [
        ["memory.open_nodes", { names: random.pick([[name], [name], [name, names[2]], [], name, [1]]) }],
        ["memory.search_nodes", { query: random.pick([name, name, ` ${name}`, "FIRM", "budget", "", 2001]) }],
        ["memory.read_graph", random.pick([{}, { limit: 3 }])],
        ["memory.search_nodes", {}],
        ["memory.forget", { name }],
        ["memory.create_entities", random.pick([{}, { entities: "all" }, { entities: [{ name }] }])],
      ];
      const others: Step[] = [
        ["memory.create_relations", { relations: [{ from: name, to: names[0], relationType: "likes" }] }],
        random.pick(writes),
      ];
      return random.pick(random.next() < 0.02 ? others : reads);
    },
  };
}
