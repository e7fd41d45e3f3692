import { existsSync, lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { parseOne } from "../../base/document/document.ts";
import { decodeText } from "../../base/document/text.ts";
import { readBytes } from "../../base/files/read-bytes.ts";
import { writeAtomically } from "../../base/files/write-atomically.ts";
import { type JsonObject, stringifyJson } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import type { SimulatorPaths } from "../../engine/simulator/simulator-files.ts";
import { ask } from "../../eval/model/ask.ts";
import type { Model } from "../../eval/model/model.ts";
import { ContextTree, type TreeNode } from "./context-tree.ts";
import { type Shape, treeSchema } from "./tree-schema.ts";

const BATCH = 20;

const FIELDS_PROMPT = `You write the free-text fields of records in a made-up user's account, for testing agents. \
"fields" says what each must hold. Each of "records" shows the values that it has already, and under "within" those of \
the records that contain it. Write values that fit these, that a real account could hold, and that differ from one record \
to the next in subject, length and tone. Everyone and everything in them is invented: use no real person's details. Give \
one item for each record, in the same order.`;

export interface Populating {
  seed: string;
  /** Needed only for `written` fields. */
  model?: Model;
  force?: boolean;
}

/** Generates a server's context tree from its schema and writes it. Resolves to its number of nodes. */
export async function populate(paths: SimulatorPaths, { seed, model, force }: Populating): Promise<number> {
  const schema = parseOne(paths.schema, readBytes(paths.schema), treeSchema);
  if (existsSync(paths.state) && !force)
    throw new RepriseError("out-exists", `${paths.state} exists. Add --force to replace it.`);
  const files = new Map<string, string[]>();
  const tree = new ContextTree(schema, seed, (name) => {
    const lines = files.get(name) ?? linesOf(join(dirname(paths.schema), name));
    files.set(name, lines);
    return lines;
  });
  const byShape = new Map<Shape, TreeNode[]>();
  for (const node of tree.nodes) if (!byShape.get(node.shape)?.push(node)) byShape.set(node.shape, [node]);
  for (const [shape, nodes] of byShape) {
    const fields = Object.entries(shape.fields).flatMap(([name, { written }]) => (written ? [[name, written]] : []));
    if (fields.length === 0) continue;
    if (!model)
      throw new RepriseError("usage", `${paths.schema} has a written field, "${fields[0]?.[0]}". Give --model.`);
    for (let start = 0; start < nodes.length; start += BATCH)
      await writeFields(model, schema.about, Object.fromEntries(fields), nodes.slice(start, start + BATCH));
  }
  writeAtomically(paths.state, `${stringifyJson(tree.toJson(), 2)}\n`);
  return tree.nodes.length;
}

async function writeFields(
  model: Model,
  about: string | undefined,
  fields: Record<string, string>,
  nodes: readonly TreeNode[],
): Promise<void> {
  const recordOf = (node: TreeNode): JsonObject => ({ has: node.fields, within: node.parent && recordOf(node.parent) });
  const item = z.object(Object.fromEntries(Object.keys(fields).map((name) => [name, z.string()])));
  const { items } = await ask(model, {
    instructions: FIELDS_PROMPT,
    data: { account: about, collection: nodes[0]?.path.join("/") || "the user", fields, records: nodes.map(recordOf) },
    schema: z.object({ items: z.array(item).length(nodes.length) }),
    temperature: 1,
  });
  for (const [index, node] of nodes.entries()) node.fields = { ...node.fields, ...items[index] };
}

function linesOf(path: string): string[] {
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
    throw new RepriseError("tree-sample", `${path} is a link. Put the file itself beside the schema.`);
  const lines = decodeText(path, readBytes(path)).split("\n");
  const filled = lines.map((line) => line.trim()).filter(Boolean);
  if (filled.length === 0) throw new RepriseError("tree-sample", `${path} needs a line for each value, and is empty.`);
  return filled;
}
