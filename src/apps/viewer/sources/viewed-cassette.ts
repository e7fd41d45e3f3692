import { statSync } from "node:fs";
import { asArray, asObject, asString, tryParseJson } from "../../../base/json/json.ts";
import { RepriseError } from "../../../base/reprise-error.ts";
import { CassetteReader, readCassette } from "../../../cassette/cassette-reader.ts";
import { closeExchange } from "../../../cassette/exchanges.ts";
import type { Exchange, Take } from "../../../cassette/records.ts";
import type { Rules } from "../../../mcp/tools/rules.ts";
import type { Nearest } from "../../../mcp/wire/outcome.ts";
import { isCall } from "../../../mcp/wire/protocol.ts";
import { isMiss } from "../../../mcp/wire/served.ts";
import { rulesOf } from "../../../suite/config/config-rules.ts";
import { ToolClasses } from "../../show/tool-classes.ts";
import {
  type CallRow,
  type ExchangeView,
  PAGE_SIZE,
  type Page,
  type Params,
  pageOf,
  type TakeRow,
  type TakeView,
  type ToolRow,
} from "../api/api.ts";
import { answerText, hitIn, holdsAll, requestText, wordsOf } from "../api/search.ts";
import { callMatches, shownOf } from "../api/snapshot.ts";
import { CallIndex, wasCancelled } from "./call-index.ts";
import type { CureSetting } from "./cures.ts";
import { callRow, excerptOf, exchangeView } from "./exchange-view.ts";

const SHOWN_DESCRIPTION = 400;

/**
 * A cassette or log on the page. It is opened anew for each question: a reader that stayed would keep the last
 * writer from folding its WAL back into the file.
 */
export class ViewedCassette {
  readonly id: string;
  readonly path: string;
  cureSetting: CureSetting;
  /** The suite's rules. Without them, those of the newest take apply. */
  rules: Rules | undefined;
  /** Where its takes' labels go, if the user named it as a file of its own. */
  labelsPath: string | undefined;
  #index = new CallIndex();
  #indexed = { lastTake: 0, mark: "" };

  constructor(id: string, path: string) {
    this.id = id;
    this.path = path;
    this.cureSetting = { paths: { log: path } };
  }

  /** A run or a suite may have none yet. */
  get exists(): boolean {
    return Boolean(statSync(this.path, { throwIfNoEntry: false })?.size);
  }

  read<Result>(action: (reader: CassetteReader) => Result): Result | undefined {
    return this.exists ? readCassette(this.path, action) : undefined;
  }

  takes(params: Params): Page<TakeRow> {
    const words = wordsOf(params.q);
    const page = this.read((reader) => {
      const offset = Math.max(0, Number(params.offset) | 0);
      const { total, rows } =
        words.length === 0
          ? { total: reader.countTakes(), rows: reader.findTakes({ limit: PAGE_SIZE, offset }) }
          : pageOf(
              [...reader.takes()].filter(({ name, taskId = "" }) => holdsAll(`${name} ${taskId}`, words)),
              params,
            );
      return { total, rows: rows.map((take) => takeRow(reader, take)) };
    });
    return page ?? { total: 0, rows: [] };
  }

  take(name: string): TakeView | undefined {
    return this.read((reader) => {
      const take = reader.take(name);
      const failures: string[] = [];
      for (const { kind, bytes } of reader.rows(take)) {
        const event = kind === "event" ? asObject(tryParseJson(bytes.toString())) : {};
        if (event.type === "failure") failures.push(asString(event.cause) ?? "");
      }
      return { ...takeRow(reader, take), answer: take.answer ? excerptOf(take.answer) : undefined, failures };
    });
  }

  /** Housekeeping is listed only within one take, where it does not drown the calls. */
  async calls(params: Params): Promise<Page<CallRow>> {
    const page = await this.#withIndex(async (reader, index) => {
      const words = wordsOf(params.q);
      const found: Set<number>[] = [];
      for (const word of words) found.push(await index.search(reader, word));
      const take = params.take ? reader.take(params.take).id : undefined;
      const { total, rows } = pageOf(
        index.calls.filter(
          (call) =>
            (take === undefined ? call.isCall : call.take === take) &&
            found.every((ids) => ids.has(call.id)) &&
            callMatches(call, params),
        ),
        params,
      );
      return {
        total,
        rows: rows.flatMap(({ id }) => exchangeAt(reader, id) ?? []).map((one) => this.#rowOf(reader, one, words)),
      };
    });
    return page ?? { total: 0, rows: [] };
  }

  async tools(): Promise<ToolRow[]> {
    const tools = await this.#withIndex(async (reader, index) => {
      const classes = new ToolClasses();
      const descriptions = new Map<string, string | undefined>();
      const counts = new Map<string, number>();
      for (const list of [...index.lists.values()].flatMap((id) => reader.exchange(id) ?? [])) {
        classes.see(list);
        for (const { name, description } of asArray(asObject(list.result).tools).map(asObject))
          descriptions.set(`${list.server}.${name}`, asString(description));
      }
      for (const { id, server, name, isTool } of index.calls) {
        const key = `${server}.${name}`;
        const first = isTool && !counts.has(key) ? reader.exchange(id) : undefined;
        if (first) classes.see(first);
        if (isTool) counts.set(key, (counts.get(key) ?? 0) + 1);
      }
      const [newest] = reader.findTakes({ newestFirst: true, limit: 1 });
      return classes
        .all(this.rules ?? rulesOf(asObject(newest?.meta.rules)))
        .map(({ server, tool, conditional, effect, by }) => ({
          server,
          tool,
          effect: conditional ? "read or write" : effect,
          by,
          description: descriptions.get(`${server}.${tool}`)?.slice(0, SHOWN_DESCRIPTION) ?? "",
          calls: counts.get(`${server}.${tool}`) ?? 0,
        }));
    });
    return tools ?? [];
  }

  /** `sources` are the cassettes that may hold its nearest recording. */
  exchange({ id, answer, whole }: Params, sources: readonly ViewedCassette[]): ExchangeView {
    const view = this.read((reader) => {
      const exchange = exchangeAt(reader, Number(id));
      if (!exchange) return undefined;
      const take = reader.row(exchange.id)?.take;
      const lastRound = Number(answer) > (exchange.answerId ?? 0) ? reader.row(Number(answer)) : undefined;
      if (lastRound?.kind === "answer" && lastRound.take === take) closeExchange(exchange, lastRound);
      const { nearest } = exchange.note;
      const recorded = nearest && sources.map((source) => source.#recording(nearest, exchange)).find(Boolean);
      const call = callRow(this.id, takeNameOf(reader, exchange), exchange);
      return exchangeView(exchange, { call, reader, setting: this.cureSetting, whole: Boolean(whole), recorded });
    });
    if (!view) throw new RepriseError("not-found", `This cassette has no exchange ${id}.`);
    return view;
  }

  /** The calls that were answered last, each with the time of its answer. */
  latestCalls(limit: number): { at: number; call: CallRow }[] {
    const calls = this.read((reader) =>
      reader
        // Handshakes and lists are among the answers, and are left out.
        .lastAnswered(0, reader.lastMessageId(), limit * 3)
        .flatMap((id) => reader.exchange(id) ?? [])
        .filter(({ method }) => isCall(method))
        .slice(-limit)
        .map((exchange) => ({ at: exchange.answeredAt ?? 0, call: this.#rowOf(reader, exchange) })),
    );
    return calls ?? [];
  }

  #rowOf(reader: CassetteReader, exchange: Exchange, words: readonly string[] = []): CallRow {
    const row = callRow(this.id, takeNameOf(reader, exchange), exchange);
    if (words.length === 0) return row;
    const text = `${requestText(row.name, exchange.arguments)}\n${answerText(exchange)}`;
    return { ...row, hit: hitIn(text, words, shownOf(row)) };
  }

  /** An id means something only in the cassette that was replayed, so the take and the tool must agree too. */
  #recording({ take, exchange }: Nearest, asked: Exchange): Exchange | undefined {
    return this.read((reader) => {
      const found = reader.exchange(exchange);
      const fits = found?.server === asked.server && found.tool === asked.note.nearest?.tool && !isMiss(found.served);
      return fits && takeNameOf(reader, found) === take ? found : undefined;
    });
  }

  async #withIndex<Result>(
    action: (reader: CassetteReader, index: CallIndex) => Promise<Result>,
  ): Promise<Result | undefined> {
    if (!this.exists) return undefined;
    const reader = CassetteReader.open(this.path);
    try {
      const { ino: inode } = statSync(this.path);
      const markOf = (upToId: number): string =>
        [inode, reader.countTakes({ upToId }), reader.takeById(upToId)?.startedAt].join();
      // The file was replaced, or takes were dropped and their messages' ids may be in use again.
      if (markOf(this.#indexed.lastTake) !== this.#indexed.mark) this.#index = new CallIndex();
      const lastTake = reader.findTakes({ newestFirst: true, limit: 1 })[0]?.id ?? 0;
      this.#indexed = { lastTake, mark: markOf(lastTake) };
      const index = this.#index;
      await index.catchUp(reader);
      return await action(reader, index);
    } finally {
      reader.close();
    }
  }
}

function exchangeAt(reader: CassetteReader, id: number): Exchange | undefined {
  const exchange = reader.exchange(id);
  if (exchange && exchange.answerId === undefined) exchange.cancelled = wasCancelled(reader, exchange);
  return exchange;
}

function takeNameOf(reader: CassetteReader, { connection }: Exchange): string {
  return reader.takeById(reader.connection(connection)?.take ?? 0)?.name ?? "";
}

function takeRow(reader: CassetteReader, take: Take): TakeRow {
  const { name, origin, world, taskId, startedAt } = take;
  const servers = [...new Set(reader.connections(take).map(({ server }) => server))];
  return { name, origin, world, task: taskId, startedAt, status: reader.status(take), servers };
}
