/** The questions that need only results. Pure, so that the server and the HTML report answer them alike. */

import { RepriseError } from "../../../base/reprise-error.ts";
import { compare } from "../../../eval/report/compare.ts";
import { conclusionOf } from "../../../eval/report/figures.ts";
import { isSolved, type Status } from "../../../eval/report/metrics.ts";
import {
  type AgentResults,
  type AttemptResult,
  chainBandOf,
  NO_CATEGORY,
  statusesOf,
  type TaskResults,
} from "../../../eval/report/results.ts";
import { groupBy, isUnsolved } from "../../../eval/report/summary.ts";
import { type AttemptPlace, type AttemptView, type GridPage, type Neighbours, type Params, pageOf } from "./api.ts";

import { holdsAll, wordsOf } from "./search.ts";

const SHOWN_PROMPT = 160;

/** Which of a task's attempts its name opens: the first of these that it has. */
export const TELLING: readonly Status[] = ["fail", "error", "inconclusive", "missing", "pass"];

/** One task, with each agent's results or nothing if it was not given the task. */
interface Line {
  task: TaskResults;
  byAgent: Map<AgentResults, TaskResults>;
}

/** Whether someone has labelled an attempt. Only a server knows. */
export type IsLabelled = (place: AttemptPlace) => boolean;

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

  page(params: Params, isLabelled?: IsLabelled): GridPage {
    const matches = matcher(params, isLabelled);
    const { agents, lines, conclusion } = this.#select(params, matches);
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
          (byAgent.get(agent)?.attempts ?? []).map((attempt, index) => ({
            status: attempt.status,
            matches: matches(attempt, placeOf(agent, task, index)),
          })),
        ),
      })),
    };
  }

  /** The attempts before and after one, among those that the filters let through. */
  neighbours(params: Params, isLabelled?: IsLabelled): Neighbours {
    const matches = matcher(params, isLabelled);
    // The attempt in view keeps its place, though a new label or result may have taken it out of the filter.
    const { agents, lines } = this.#select(
      params,
      (attempt, place) => place.task === params.task || matches(attempt, place),
    );
    const found: Neighbours = {};
    let passed = false;
    for (const { task, byAgent } of lines) {
      for (const agent of agents) {
        for (const [index, attempt] of (byAgent.get(agent)?.attempts ?? []).entries()) {
          const place = placeOf(agent, task, index);
          if (place.of === params.of && place.task === params.task && place.attempt === params.attempt) passed = true;
          else if (matches(attempt, place) && passed) return { ...found, next: place };
          else if (matches(attempt, place)) found.previous = place;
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

  #select(params: Params, matches: Matcher): { agents: AgentResults[]; lines: Line[]; conclusion?: string } {
    const named = (name: string | undefined): AgentResults | undefined =>
      this.#agents.find(({ agent }) => agent === name);
    const [baseline, chosen] = [named(params.against), named(params.agent)];
    const comparison = baseline && chosen && baseline !== chosen ? compare(baseline, chosen) : undefined;
    const flipped = comparison && new Set([...comparison.gained, ...comparison.lost, ...comparison.undecided]);
    const agents = chosen ? [...new Set([baseline ?? chosen, chosen])] : [...this.#agents];
    const words = wordsOf(params.q);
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
        agents.some((agent) =>
          byAgent.get(agent)?.attempts.some((attempt, index) => matches(attempt, placeOf(agent, task, index))),
        ) &&
        holdsAll(`${task.id} ${task.prompt}`, words)
      );
    });
    return { agents, lines, conclusion: comparison && conclusionOf(comparison) };
  }
}

type Matcher = (attempt: AttemptResult, place: AttemptPlace) => boolean;

function matcher({ verdict, mode, only }: Params, isLabelled: IsLabelled = () => false): Matcher {
  return ({ status, failureModes = [], calls, faithfulCalls, assumed }, place) =>
    (!verdict || verdict === status) &&
    (!mode || (status === "fail" && failureModes.includes(mode))) &&
    (only !== "unfaithful" || faithfulCalls !== calls) &&
    (only !== "assumed" || assumed === true) &&
    (only !== "labelled" || isLabelled(place)) &&
    (only !== "unlabelled" || (status !== "error" && status !== "missing" && !isLabelled(place)));
}

function placeOf({ agent }: AgentResults, { id }: TaskResults, index: number): AttemptPlace {
  return { of: agent, task: id, attempt: `${index + 1}` };
}
