import { gzipSync } from "node:zlib";
import { count, counted } from "../../eval/report/figures.ts";
import type { LoadedRun } from "../../eval/report/load-run.ts";
import type { AttemptPlace, CallRow } from "./api/api.ts";
import { exchangeKey, placeKey, type Snapshot } from "./api/snapshot.ts";
import { pageHtml } from "./page-html.ts";
import { Archive, type ArchiveOptions } from "./sources/archive.ts";
import { Sources } from "./sources/sources.ts";

export interface HtmlOptions extends ArchiveOptions {
  /** How many characters of attempts' details the file may hold, before compression. */
  limit?: number;
}

const LIMIT = 20_000_000;
/** An answer whose images are larger than this share of the limit goes in without them. */
const PICTURES_THAT_FIT = 10;

/** The page as one file. Every result is in it, and as many attempts' calls as the limit allows. */
export async function htmlReport(runs: readonly LoadedRun[], options: HtmlOptions = {}): Promise<string> {
  const archive = new Archive(new Sources(), options);
  try {
    await archive.show(runs);
    return pageHtml(gzipSync(JSON.stringify(await snapshotOf(archive, options.limit ?? LIMIT))));
  } finally {
    archive.sources.close();
  }
}

async function snapshotOf(archive: Archive, limit: number): Promise<Snapshot> {
  const { answerer, runs } = archive;
  const overview = await answerer.overview({});
  const results = runs.map((run) => run.results);
  const snapshot: Snapshot = { overview, results, attempts: [], exchanges: [], takes: [], tools: [] };
  const places = byInterest(runs);
  const included = new Set<string>();
  let room = limit;
  for (const place of places) {
    const { blame, advice, trace, log } = archive.attempt(place);
    const calls = (trace?.steps ?? []).flatMap(({ call, reference }): CallRow[] =>
      [call ?? [], reference ?? []].flat(),
    );
    const exchanges = await Promise.all(
      calls
        .filter((call) => !included.has(exchangeKey(call)))
        .map(({ cassette, id, answer }) => answerer.exchange({ cassette, id: `${id}`, answer: answer?.toString() })),
    );
    for (const exchange of exchanges)
      if ((exchange.pictures?.join("").length ?? 0) > limit / PICTURES_THAT_FIT) exchange.pictures = [];
    const take = log && (await answerer.take(log));
    const size = JSON.stringify([trace, exchanges, take]).length;
    // One outsized attempt does not shut out all that follow it.
    if (size > room && size > limit / 4) continue;
    if (size > room) break;
    room -= size;
    snapshot.attempts.push([placeKey(place), { blame, advice, trace, log }]);
    snapshot.exchanges.push(...exchanges);
    if (log && take) snapshot.takes.push([log.cassette, take]);
    for (const call of calls) included.add(exchangeKey(call));
  }
  for (const { id } of overview.cassettes) snapshot.tools.push([id, await answerer.tools({ cassette: id })]);
  const left = places.length - snapshot.attempts.length;
  const notice = `To stay within its limit of ${limit / 1e6} MB of details, this file leaves out the calls and answers of ${count(left)} of ${counted(places.length, "attempt")}, passes first. Every verdict and figure is here. "reprise view" shows everything.`;
  return left > 0 ? { ...snapshot, overview: { ...overview, notices: [notice] } } : snapshot;
}

/** First each task's first attempt that did not pass, then its others, and passes last. */
function byInterest(runs: readonly LoadedRun[]): AttemptPlace[] {
  const ranked = runs.flatMap(({ results: { agent, tasks } }) =>
    tasks.flatMap(({ id, attempts }, order) => {
      const first = attempts.findIndex(({ status }) => status !== "pass" && status !== "missing");
      return attempts.flatMap(({ status }, index) => {
        const rank = status === "pass" ? 2 + index : index === first ? 0 : 1;
        return status === "missing" ? [] : [{ rank, order, place: { of: agent, task: id, attempt: `${index + 1}` } }];
      });
    }),
  );
  return ranked.sort((a, b) => a.rank - b.rank || a.order - b.order).map(({ place }) => place);
}
