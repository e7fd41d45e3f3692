/** All that an HTML report holds, and how its page answers questions from it. */

import { asObject, tryParseJson } from "../../../base/json/json.ts";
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
import { answerText, hitIn, holdsAll, requestText, wordsOf } from "./search.ts";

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

/** The filters of the list of calls, apart from its take and its text. */
export function callMatches(call: Pick<CallRow, "server" | "name" | "served">, params: Params): boolean {
  return (["server", "name", "served"] as const).every((key) => !params[key] || params[key] === call[key]);
}

export function answererOf(snapshot: Snapshot): Answerer {
  const grid = new Grid(snapshot.results);
  const attempts = new Map(snapshot.attempts);
  const exchanges = new Map(snapshot.exchanges.map((exchange) => [exchangeKey(exchange.call), exchange]));
  const takesOf = ({ cassette }: Params): TakeView[] =>
    snapshot.takes.flatMap(([id, take]) => (id === cassette ? [take] : []));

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
        takesOf(params).filter(({ name, task = "" }) => holdsAll(`${name} ${task}`, wordsOf(params.q))),
        params,
      ),
    take: (params) => takesOf(params).find(({ name }) => name === params.take) ?? absent(),
    calls(params) {
      const words = wordsOf(params.q);
      const found = snapshot.exchanges.flatMap((exchange) => {
        const { call } = exchange;
        const wanted = call.cassette === params.cassette && (params.take ?? call.take) === call.take;
        if (!wanted || !callMatches(call, params)) return [];
        const text = words.length > 0 ? textOf(exchange) : "";
        return holdsAll(text, words) ? [{ ...call, hit: hitIn(text, words, shownOf(call)) }] : [];
      });
      return pageOf(
        found.sort((a, b) => a.id - b.id),
        params,
      );
    },
    tools: ({ cassette }) => snapshot.tools.find(([id]) => id === cassette)?.[1] ?? [],
    exchange: (params) => exchanges.get(exchangeKey(params)) ?? absent(),
    reviews: absent,
    review: absent,
    live: absent,
  };
}

/** As much of a call as its row has room for. */
export function shownOf({ name, summary }: CallRow): string {
  return `${name} ${summary.slice(0, 24)}`;
}

/** An answer that is cut is already the text that a person reads. */
function textOf({ call, arguments: { text }, answer }: ExchangeView): string {
  const message = answer && answer.text.length === answer.size ? tryParseJson(answer.text) : undefined;
  const answered = message === undefined ? (answer?.text ?? "") : answerText(asObject(message));
  return `${requestText(call.name, tryParseJson(text) ?? text)}\n${answered}`;
}
