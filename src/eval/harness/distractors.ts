import { shuffled } from "../../base/seeded.ts";
import { wordsOf } from "../../mcp/tools/vocabulary.ts";
import type { Strategy } from "./choices.ts";

export interface PoolTool {
  /** `SERVER.TOOL`. */
  id: string;
  server: string;
  name: string;
  description: string;
  /** Its server's. */
  tags: readonly string[];
}

/** Each gives the tools that suit it, best first, from candidates that are already in seeded order. */
type Ranking = (candidates: readonly PoolTool[], required: readonly PoolTool[]) => readonly PoolTool[];

const RANKINGS: Record<Exclude<Strategy, "stratified">, Ranking> = {
  same_name: (candidates, required) => candidates.filter(({ name }) => required.some((tool) => tool.name === name)),
  sibling: (candidates, required) => candidates.filter(({ server }) => required.some((tool) => tool.server === server)),
  hard_neg: (candidates, required) =>
    candidates
      .map((tool) => ({ tool, likeness: Math.max(0, ...required.map((other) => likeness(tool, other))) }))
      .sort((a, b) => b.likeness - a.likeness)
      .map(({ tool }) => tool),
  cross_domain: (candidates, required) =>
    candidates.filter(({ server, tags }) =>
      required.every((tool) => tool.server !== server && !tool.tags.some((tag) => tags.includes(tag))),
    ),
  random: (candidates) => candidates,
};

export interface DistractorChoice {
  count: number;
  seed: string;
  /** Without one, up to half have a required tool's name and the rest are random. */
  strategy?: Strategy;
}

/** Fewer than `count` if the strategy finds no more: filling up with other kinds would blur what it measures. */
export function chooseDistractors(
  others: readonly PoolTool[],
  required: readonly PoolTool[],
  { count, seed, strategy }: DistractorChoice,
): PoolTool[] {
  const candidates = shuffled(others, seed, ({ id }) => id);
  const rank = (ranking: Ranking): readonly PoolTool[] => ranking(candidates, required).slice(0, count);
  let ranked: readonly PoolTool[];
  if (strategy === undefined) ranked = [...rank(RANKINGS.same_name).slice(0, count / 2), ...candidates];
  else if (strategy !== "stratified") ranked = rank(RANKINGS[strategy]);
  else {
    const strata = Object.values(RANKINGS).map(rank);
    const turns = Array.from({ length: Math.min(count, candidates.length) }, (_, turn) => turn);
    ranked = turns.flatMap((turn) => strata.flatMap((stratum) => stratum[turn] ?? []));
  }
  return [...new Set(ranked)].slice(0, count);
}

const vocabularies = new WeakMap<PoolTool, Set<string>>();

function vocabularyOf(tool: PoolTool): Set<string> {
  const words =
    vocabularies.get(tool) ?? new Set(wordsOf(`${tool.name} ${tool.description}`).filter((word) => word.length > 2));
  vocabularies.set(tool, words);
  return words;
}

/** The cosine of two tools' sets of words. */
function likeness(a: PoolTool, b: PoolTool): number {
  const [ours, theirs] = [vocabularyOf(a), vocabularyOf(b)];
  let shared = 0;
  for (const word of ours) if (theirs.has(word)) shared++;
  return shared && shared / Math.sqrt(ours.size * theirs.size);
}
