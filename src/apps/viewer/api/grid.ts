/** The questions that need only results. Pure, so that the server and the HTML report answer them alike. */

import { RepriseError } from "../../../base/reprise-error.ts";
import { compare } from "../../../eval/report/compare.ts";
import { conclusionOf } from "../../../eval/report/figures.ts";
import { isSolved } from "../../../eval/report/metrics.ts";
import {
  type AgentResults,
  type AttemptResult,
  chainBandOf,
  NO_CATEGORY,
  statusesOf,
  type TaskResults,
} from "../../../eval/report/results.ts";
import { groupBy, isUnsolved } from "../../../eval/report/summary.ts";
import { type AttemptView, type GridPage, type Neighbours, type Params, pageOf } from "./api.ts";

const SHOWN_PROMPT = 160;

/** One task, with each agent's results or nothing if it was not given the task. */
interface Line {
  task: TaskResults;
  byAgent: Map<AgentResults, TaskResults>;
}

export class Grid {
  readonly #agents: readonly AgentResults[];
  readonly #lines: Map<string, Line>;

  constructor(agents: readonly AgentResults[]) {
    this.#agents = agents;
    const pairs = agents.flatMap((agent) => agent.tasks.map((task) => [agent, task] as const));
    this.#lines = new Map(
      groupBy(pairs, ([, task]) => [task.id]).flatMap(([id, own]) =>
        own[0] ? [[id, { task: own[0][1], byAgent: new Map(own) }]] : [],
      ),
    );
  }

  page(params: Params): GridPage {
    const { agents, lines, conclusion } = this.#select(params);
    const { total, rows } = pageOf(lines, params);
    return {
      total,
      conclusion,
      agents: agents.map(({ agent, k }) => ({ agent, k })),
      rows: rows.map(({ task, byAgent }) => ({
        task: task.id,
        prompt: task.prompt.slice(0, SHOWN_PROMPT),
        category: task.category,
        cells: agents.map((agent) =>
          (byAgent.get(agent)?.attempts ?? []).map((attempt) => ({
            status: attempt.status,
            matches: matches(attempt, params),
          })),
        ),
      })),
    };
  }

  /** The attempts before and after one, among those that the filters let through. */
  neighbours(params: Params): Neighbours {
    const { agents, lines } = this.#select(params);
    const found: Neighbours = {};
    let passed = false;
    for (const { task, byAgent } of lines) {
      for (const agent of agents) {
        for (const [index, attempt] of (byAgent.get(agent)?.attempts ?? []).entries()) {
          const place = { of: agent.agent, task: task.id, attempt: `${index + 1}` };
          if (place.of === params.of && place.task === params.task && place.attempt === params.attempt) passed = true;
          else if (matches(attempt, params) && passed) return { ...found, next: place };
          else if (matches(attempt, params)) found.previous = place;
        }
      }
    }
    return passed ? found : {};
  }

  /** As much of an attempt as its result says. */
  attempt({ of, task = "", attempt }: Params): AttemptView {
    const tried = [...(this.#lines.get(task)?.byAgent ?? [])];
    const result = tried.find(([{ agent }]) => agent === of)?.[1].attempts[Number(attempt) - 1];
    if (of === undefined || !result) {
      throw new RepriseError("not-found", `These runs have no attempt ${attempt} of "${of}" at task "${task}".`);
    }
    const others = tried.map(([{ agent }, results]) => ({ agent, statuses: statusesOf(results) }));
    return { agent: of, attempt: Number(attempt), result, others };
  }

  #select(params: Params): { agents: AgentResults[]; lines: Line[]; conclusion?: string } {
    const named = (name: string | undefined): AgentResults | undefined =>
      this.#agents.find(({ agent }) => agent === name);
    const [baseline, chosen] = [named(params.against), named(params.agent)];
    const comparison = baseline && chosen && compare(baseline, chosen);
    const flipped = comparison && new Set([...comparison.gained, ...comparison.lost, ...comparison.undecided]);
    const agents = chosen ? [...new Set([baseline ?? chosen, chosen])] : [...this.#agents];
    const words = params.q?.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
    const lines = [...this.#lines.values()].filter(({ task, byAgent }) => {
      const tried = agents.flatMap((agent) => byAgent.get(agent) ?? []);
      const all = (test: (task: TaskResults) => boolean): boolean =>
        tried.length === agents.length && tried.every(test);
      return (
        (!flipped || flipped.has(task.id)) &&
        (!params.category || params.category === (task.category ?? NO_CATEGORY)) &&
        (!params.chain || params.chain === chainBandOf(task)) &&
        (!params.server || task.servers.includes(params.server)) &&
        (params.solved !== "none" || all(isUnsolved)) &&
        (params.solved !== "all" || all((own) => isSolved(statusesOf(own)))) &&
        tried.some(({ attempts }) => attempts.some((attempt) => matches(attempt, params))) &&
        words.every((word) => `${task.id} ${task.prompt}`.toLowerCase().includes(word))
      );
    });
    return { agents, lines, conclusion: comparison && conclusionOf(comparison) };
  }
}

function matches({ status, failureModes = [] }: AttemptResult, { verdict, mode }: Params): boolean {
  return (!verdict || verdict === status) && (!mode || (status === "fail" && failureModes.includes(mode)));
}
