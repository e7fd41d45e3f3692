import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dialStdio } from "../../../src/mcp/transport/stdio-upstream.ts";
import { MEMORY_SERVER, ROOT, scratch } from "../../support/paths.ts";
import { seeded } from "../../support/random.ts";

export const STARTER = join(ROOT, "cassettes/starter");
export const MEMORY_SIMULATOR = readFileSync(join(STARTER, "simulators/memory.js"), "utf8");

export function realMemory(file = join(scratch(), "memory.jsonl")) {
  return dialStdio({ command: process.execPath, args: [MEMORY_SERVER], env: { MEMORY_FILE_PATH: file } });
}

const NAMES = [
  "Ada",
  "ada",
  "Bo",
  "Çelik İ",
  "東京",
  "",
  "__proto__",
  'a "b"\n',
  "Priya Raman",
  "Sam Okafor",
  "Andes Verde",
];
const TEXTS = ["likes tea", "Extension 214", "STRASSE ß", "🙂", "", "a\\b", "Head roaster"];
const JUNK = [undefined, null, 7, true, "text", [], {}, [null], [[]]];

/** Random calls of every tool, on few enough names to collide. About one in six has a broken or extra field. */
export function* memoryCalls(seed: number, count: number): Generator<[string, object]> {
  const { pick, below, next } = seeded(seed);
  const some = (make) => Array.from({ length: below(4) }, make);
  const [name, text] = [() => pick(NAMES), () => pick(TEXTS)];
  const relation = () => ({ relationType: pick(["knows", "owes"]), to: name(), from: name() });
  const makers = {
    create_entities: () => ({
      entities: some(() => ({ name: name(), entityType: pick(["person", "Place"]), observations: some(text) })),
    }),
    create_relations: () => ({ relations: some(relation) }),
    add_observations: () => ({ observations: some(() => ({ entityName: name(), contents: some(text) })) }),
    delete_entities: () => ({ entityNames: some(name).slice(1) }),
    delete_observations: () => ({ deletions: some(() => ({ entityName: name(), observations: some(text) })) }),
    delete_relations: () => ({ relations: some(relation) }),
    read_graph: () => ({}),
    search_nodes: () => ({ query: [...pick([name, text])().toUpperCase()].slice(0, 1 + below(6)).join("") }),
    open_nodes: () => ({ names: some(name) }),
  };
  const spoil = (value) => {
    const key = pick([...Object.keys(value), Array.isArray(value) ? value.length : "extra"]);
    if (value[key] && typeof value[key] === "object" && next() < 0.7) spoil(value[key]);
    else value[key] = structuredClone(pick(JUNK));
  };
  for (let made = 0; made < count; made++) {
    const tool = pick(Object.keys(makers));
    const args = makers[tool]();
    if (next() < 1 / 6) spoil(args);
    yield [next() < 0.01 ? pick(["toString", "list_nodes"]) : tool, JSON.parse(JSON.stringify(args))];
  }
}
