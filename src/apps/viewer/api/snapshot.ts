/** All that an HTML report holds, and how its page answers questions from it. */

import { RepriseError } from "../../../base/reprise-error.ts";
import type { AgentResults } from "../../../eval/report/results.ts";
import {
  type Answerer,
  type AttemptView,
  type CallRow,
  type ExchangeView,
  type Overview,
  type Params,
  pageOf,
  type TakeView,
  type ToolRow,
} from "./api.ts";
import { Grid } from "./grid.ts";

export type AttemptDetail = Omit<AttemptView, "agent" | "attempt" | "result" | "others">;

export interface Snapshot {
  overview: Overview;
  results: AgentResults[];
  /** By `placeKey`. */
  attempts: [string, AttemptDetail][];
  exchanges: ExchangeView[];
  takes: [cassette: string, TakeView][];
  tools: [cassette: string, ToolRow[]][];
}

export function placeKey({ of, task, attempt }: Params): string {
  return JSON.stringify([of, task, attempt]);
}

export function exchangeKey({ cassette, id }: { cassette?: string; id?: string | number }): string {
  return `${cassette} ${id}`;
}

/** The filters of the list of calls, apart from its text. */
export function callMatches(call: Pick<CallRow, "take" | "server" | "name" | "served">, params: Params): boolean {
  return (["take", "server", "name", "served"] as const).every((key) => !params[key] || params[key] === call[key]);
}

export function answererOf(snapshot: Snapshot): Answerer {
  const grid = new Grid(snapshot.results);
  const attempts = new Map(snapshot.attempts);
  const exchanges = new Map(snapshot.exchanges.map((exchange) => [exchangeKey(exchange.call), exchange]));
  const takesOf = ({ cassette }: Params): TakeView[] =>
    snapshot.takes.flatMap(([id, take]) => (id === cassette ? [take] : []));
  const holds = (texts: (string | undefined)[], { q = "" }: Params): boolean =>
    texts.some((text) => text?.toLowerCase().includes(q.toLowerCase()));
  const absent = (): never => {
    throw new RepriseError("not-found", 'This file leaves that out. "reprise view" on the run shows everything.');
  };
  return {
    overview: () => snapshot.overview,
    grid: (params) => grid.page(params),
    neighbours: (params) => grid.neighbours(params),
    attempt: (params) => ({ ...grid.attempt(params), ...attempts.get(placeKey(params)) }),
    takes: (params) =>
      pageOf(
        takesOf(params).filter(({ name, task }) => holds([name, task], params)),
        params,
      ),
    take: (params) => takesOf(params).find(({ name }) => name === params.take) ?? absent(),
    calls(params) {
      const found = snapshot.exchanges.filter(
        ({ call, answer, arguments: { text } }) =>
          call.cassette === params.cassette &&
          callMatches(call, params) &&
          holds([call.name, text, answer?.text], params),
      );
      return pageOf(
        found.map(({ call }) => call).sort((a, b) => a.id - b.id),
        params,
      );
    },
    tools: ({ cassette }) => snapshot.tools.find(([id]) => id === cassette)?.[1] ?? [],
    exchange: (params) => exchanges.get(exchangeKey(params)) ?? absent(),
    reviews: absent,
    review: absent,
  };
}
