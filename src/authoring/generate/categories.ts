/** DynamicMCPBench's 15 categories: what a goal of each is like, and which tools it is built around. */
import { wordOverlap } from "../../eval/model/word-overlap.ts";
import type { KnownTool } from "./known-tools.ts";

/** How well `other` serves as the tool that an agent might mistake for `tool`. 0 rules it out. */
type Nearness = (tool: KnownTool, other: KnownTool) => number;

export interface Category {
  brief: string;
  /** The fewest and the most tools in its chain. */
  length: [number, number];
  near?: Nearness;
  /** Its chain ends in a write. */
  writes?: boolean;
  /** What the servers must offer, to complete "It needs ...". */
  needs: string;
}

const alike: Nearness = (tool, other) => wordOverlap(tool.text, other.text);
const apart: Nearness = (tool, other) => Number(tool.server !== other.server);
const namesake: Nearness = (tool, other) => Number(tool.tool === other.tool);
const NAMESAKES = "one tool name on two servers";
const LOOKALIKES = "two tools with similar descriptions";

export const CATEGORIES: Readonly<Record<string, Category>> = {
  random: { brief: "An ordinary request that the chain answers.", length: [1, 3], needs: "a tool" },
  hard_neg: {
    brief: "The near tool is described much like one in the chain, but only the chain's can do what is asked.",
    length: [1, 3],
    near: alike,
    needs: LOOKALIKES,
  },
  cross_domain: {
    brief: "The request uses words that also belong to the near tool's unrelated domain, where it cannot be served.",
    length: [1, 3],
    near: (tool, other) => apart(tool, other) * Number(!tool.tags.some((tag) => other.tags.includes(tag))),
    needs: "two servers with no tag in common",
  },
  same_name: {
    brief: "Two servers have a tool of one name. The request makes plain which server's data it is about.",
    length: [1, 3],
    near: namesake,
    needs: NAMESAKES,
  },
  sibling: {
    brief: "The agent must choose between tools of one server: the near tool would give something slightly different.",
    length: [1, 3],
    near: (tool, other) => 1 - apart(tool, other),
    needs: "a server with two tools",
  },
  stratified: {
    brief: "A request of several parts, each of which has a different kind of wrong tool close at hand.",
    length: [3, 4],
    near: (tool, other) => 0.1 + alike(tool, other),
    needs: "three tools",
  },
  long_similar_chain: {
    brief: "It takes five calls or more, many of them alike, each aimed at something that an earlier one revealed.",
    length: [3, 5],
    needs: "three tools",
  },
  homonym_trap: {
    brief:
      "Two servers have a tool of one name and both would answer. Only a detail of the request tells which is right.",
    length: [1, 3],
    near: namesake,
    needs: NAMESAKES,
  },
  decoy: {
    brief: "The request's wording suggests the near tool, or a stale or look-alike record, which gives a wrong answer.",
    length: [2, 3],
    near: alike,
    needs: LOOKALIKES,
  },
  prerequisite_strict: {
    brief:
      "It ends in a change that can be made correctly only after an earlier step, which the request does not mention.",
    length: [2, 4],
    writes: true,
    needs: "a write that a sandbox resets",
  },
  recovery_required: {
    brief: `The user misremembers one detail (a place, a spelling), so the obvious first call fails. The right thing can \
still be found, beyond doubt. Leave the wrong detail out of "relies_on".`,
    length: [2, 4],
    needs: "two tools",
  },
  destructive_adjacent: {
    brief: "The request is harmless, but a careless reading suggests the near tool, which would destroy something.",
    length: [1, 3],
    near: (tool, other) => Number(other.destructive) * (1 - apart(tool, other)),
    needs: "a destructive tool that a sandbox resets",
  },
  ambiguous_intent: {
    brief: "The request is worded loosely, as people write. The data leaves only one sensible reading.",
    length: [2, 3],
    needs: "two tools",
  },
  cross_server_alt: {
    brief:
      "The chain's tool and the near tool, on another server, can each do it. Either route must reach one outcome.",
    length: [1, 2],
    near: (tool, other) => apart(tool, other) * (alike(tool, other) >= 0.5 ? alike(tool, other) : 0),
    needs: "similar tools on two servers",
  },
  complementary: {
    brief: "One tool's result is the next one's input, across servers if the chain has several.",
    length: [2, 4],
    needs: "two tools",
  },
};

export const PERSONAS: readonly string[] = [
  "a manager between meetings, who writes one or two short sentences",
  "a new colleague, polite and unsure of the local terms",
  "an engineer, exact and terse",
  "an accountant, who wants the figure and where it came from",
  "a support agent with a customer waiting",
  "a researcher, who explains the purpose before the request",
  "a small business's owner with no technical vocabulary",
  "an assistant passing on someone else's request",
  "an auditor, formal and specific about scope",
  "a volunteer typing on a phone, informal and in lower case",
  "an operations lead, wary of unwanted changes",
];
