/** Samples the tools that a goal is built around, so that goals spread over the servers and have real dependencies. */

import { draw } from "../../base/seeded.ts";
import type { Category } from "./categories.ts";
import type { KnownTool } from "./known-tools.ts";

export interface Sketch {
  chain: KnownTool[];
  /** The tool that an agent might mistake for the chain's first. */
  near?: KnownTool;
}

/** Undefined if the tools cannot make a goal of this category, whatever the seed. */
export function sketchOf(category: Category, tools: readonly KnownTool[], seed: string): Sketch | undefined {
  const { near: nearness, writes, length } = category;
  let draws = 0;
  const pick = (weightOf: (tool: KnownTool) => number): KnownTool | undefined => {
    const weights = tools.map(weightOf);
    let left = draw(seed, draws++) * weights.reduce((sum, weight) => sum + weight, 0);
    return tools.find((_, index) => {
      left -= weights[index] ?? 0;
      return left < 0;
    });
  };
  if (tools.length < length[0] || (writes && !tools.some((tool) => tool.writes))) return undefined;
  const closeness = (tool: KnownTool, other: KnownTool): number =>
    tool === other ? 0 : (nearness?.(tool, other) ?? 0);
  const anchors = new Set(tools.filter((tool) => !nearness || tools.some((other) => closeness(tool, other) > 0)));
  const first = pick((tool) => Number(anchors.has(tool) && !tool.writes)) ?? pick((tool) => Number(anchors.has(tool)));
  if (!first) return undefined;
  const near = pick((other) => closeness(first, other) ** 4);
  const wanted = length[0] + Math.floor(draw(seed, "length") * (length[1] - length[0] + 1));
  const chain = [first];
  while (chain.length < wanted) {
    const isLast = chain.length === wanted - 1;
    // Reads come first, since they find what a write needs.
    const suits = (tool: KnownTool): number => (tool.writes ? (isLast ? 1 : 0.1) : isLast && writes ? 0 : 1);
    const next = pick((tool) => (tool === near || chain.includes(tool) ? 0 : suits(tool) * affinity(chain, tool)));
    if (!next) break;
    chain.push(next);
  }
  return { chain, near };
}

/** High where an earlier tool gives what this one takes. Never 0: text read anywhere can feed any server. */
function affinity(chain: readonly KnownTool[], next: KnownTool): number {
  const fed = chain.some(({ gives }) => [...next.takes].some((noun) => gives.has(noun)));
  return (fed ? 8 : 1) * (chain.at(-1)?.server === next.server ? 2 : 1);
}
