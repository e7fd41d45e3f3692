/** Grows a context tree from its schema. The same seed gives the same tree, apart from what a model writes. */

import type { Json, JsonObject } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { draw } from "../../base/seeded.ts";
import type { Count, Field, Shape } from "./tree-schema.ts";

const MAX_NODES = 100_000;
const DAY_MS = 86_400_000;
const MARKS: Readonly<Record<string, string>> = { "#": "0123456789", "?": "abcdefghijklmnopqrstuvwxyz" };

export interface TreeNode {
  shape: Shape;
  /** The names of the collections from the root down to it. */
  path: string[];
  id: string;
  parent: TreeNode | undefined;
  children: Map<string, TreeNode[]>;
  fields: JsonObject;
}

export class ContextTree {
  /** The root first, and every node after its parent. */
  readonly nodes: TreeNode[] = [];
  readonly #seed: string;
  readonly #linesOf: (file: string) => readonly string[];
  readonly #ids = new Set<string>();
  #draws = 0;

  /** Fills every field but the `written` ones. All nodes exist first, so a reference can point anywhere. */
  constructor(schema: Shape, seed: string, linesOf: (file: string) => readonly string[]) {
    this.#seed = seed;
    this.#linesOf = linesOf;
    this.nodes.push({ shape: schema, path: [], id: "", parent: undefined, children: new Map(), fields: {} });
    for (const node of this.nodes) this.#grow(node);
    for (const node of this.nodes) {
      const filled = Object.entries(node.shape.fields).map(([name, field]) => [name, this.#fill(node, field)]);
      node.fields = Object.fromEntries(filled);
    }
  }

  toJson(node: TreeNode | undefined = this.nodes[0]): JsonObject {
    const collections = Array.from(node?.children ?? [], ([name, members]) => {
      return [name, Object.fromEntries(members.map((member) => [member.id, this.toJson(member)]))];
    });
    return { ...(node?.parent && { id: node.id }), ...node?.fields, ...Object.fromEntries(collections) };
  }

  #grow(parent: TreeNode): void {
    for (const [name, shape] of Object.entries(parent.shape.children)) {
      const path = [...parent.path, name];
      const members = Array.from({ length: this.#within(shape.count) }, (): TreeNode => {
        return { shape, path, id: this.#newId(shape.id ?? `${name}_######`), parent, children: new Map(), fields: {} };
      });
      parent.children.set(name, members);
      for (const member of members) this.nodes.push(member);
      if (this.nodes.length > MAX_NODES)
        throw new RepriseError("tree-too-large", `A context tree may have ${MAX_NODES} nodes at most. Lower a count.`);
    }
  }

  #newId(pattern: string): string {
    for (let tries = 0; tries < 1000; tries++) {
      const id = this.#spell(pattern);
      if (this.#ids.size < this.#ids.add(id).size) return id;
    }
    throw new RepriseError("tree-ids", `The id pattern "${pattern}" gives too few different ids. Add a # or ? to it.`);
  }

  #fill(node: TreeNode, field: Field): Json {
    const { sampled, reference, count } = field;
    const pool = field.enum ?? (sampled ? this.#linesOf(sampled) : reference ? idsAt(node, reference) : undefined);
    if (count === undefined) return pool ? (pool[this.#within([0, pool.length - 1])] ?? null) : this.#random(field);
    const length = this.#within(count);
    if (!pool) return Array.from({ length }, () => this.#random(field));
    const left = [...pool];
    return Array.from({ length }).flatMap(() => left.splice(this.#within([0, left.length - 1]), 1));
  }

  #random({ integer, date, time, pattern }: Field): Json {
    const inUnits = ([low, high]: [number, number], unit: number): string =>
      new Date(this.#within([Math.floor(low / unit), Math.floor(high / unit)]) * unit).toISOString();
    if (integer) return this.#within(integer);
    if (date) return inUnits(date, DAY_MS).slice(0, 10);
    if (time) return inUnits(time, 60_000).replace(".000", "");
    return pattern === undefined ? null : this.#spell(pattern);
  }

  #spell(pattern: string): string {
    return pattern.replace(/\\(.)|[#?]/g, (mark, escaped?: string) => {
      const choices = MARKS[mark] ?? "";
      return escaped ?? choices.charAt(this.#within([0, choices.length - 1]));
    });
  }

  #within(count: Count): number {
    const [low, high] = typeof count === "number" ? [count, count] : count;
    return low + Math.floor(draw(this.#seed, this.#draws++) * (high - low + 1));
  }
}

/** A reference stays inside the ancestors that it shares with its target: a reply is to a message of the same chat. */
function idsAt(node: TreeNode, reference: string): string[] {
  const steps = reference.split("/");
  let shared = node.parent ?? node;
  while (shared.parent && !shared.path.every((name, index) => steps[index] === name)) shared = shared.parent;
  const targets = steps
    .slice(shared.path.length)
    .reduce((nodes, name) => nodes.flatMap(({ children }) => children.get(name) ?? []), [shared]);
  return targets.filter((target) => target !== node).map(({ id }) => id);
}
