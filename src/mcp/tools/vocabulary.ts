/** What names say about tools and arguments when no config does. docs/replay.md prints these lists. */

function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

export const READ_VERBS: ReadonlySet<string> = words(`
  get list read search find fetch show describe view lookup browse inspect count retrieve echo
  status diff stat tree preview explain calculate compare validate`);

export const WRITE_VERBS: ReadonlySet<string> = words(`
  create write set put add insert update edit modify patch delete remove drop move rename copy append save store
  upload send post publish commit push merge reset clear cancel close archive assign apply upsert replace
  increment decrement mkdir submit book approve reject enable disable start stop kill purge truncate restore
  mark change toggle transition bump dismiss register subscribe unsubscribe grant revoke invite`);

/** A tool with one of these in its name runs what it is given, so none of its text is free. */
export const RUNNING_WORDS: ReadonlySet<string> = words(
  "sql query exec execute run eval evaluate command shell bash script",
);

/** The lists below hold argument names in lower case, without `_` and `-`. */
export const FREE_TEXT: ReadonlySet<string> = words("content text body message description comment");

/** Only where the value is a number. */
export const SIZE_LIMITS: ReadonlySet<string> = words(`
  limit max maximum count size top topk topn head tail perpage pagesize maxresults numresults nresults resultlimit
  resultsperpage maxitems maxcount maxrows maxrecords maxentries maxlines maxlength maxchars maxcharacters maxbytes
  maxtokens maxsections maxpages maxfiles maxmatches maxhits maxwords maxarticles maxdocuments maxdepth newscount resultcount`);

export const PRESENTATION: ReadonlySet<string> = words(`
  format outputformat responseformat pretty indent verbose verbosity compact detail detailed detaillevel
  sort sortby sortorder order orderby`);

/** Another case or spacing of these is the same target. */
export const QUERIES: ReadonlySet<string> = words(
  "query q search searchquery searchterm searchtext term keyword keywords question",
);

/** These select by content, so they may reach what no argument names. */
export const SELECTORS: ReadonlySet<string> = new Set([
  ...QUERIES,
  ...words("sql pattern regex glob filter where jql expression"),
]);

/** These narrow or describe a target without naming one. */
export const QUALIFIER =
  /(?:status|state|type|kind|mode|since|until|date|page|offset|cursor|direction|language|value|encoding|priority)$/;

export const PATH_NAME = /(?:path|file|filename|dir|directory|folder|source|destination|src|dest)s?$/;
export const IDENTIFIER_NAME = /(?:path|file|dir|folder|destination|uri|url|id|key|name)s?$/;

export const SQL =
  /^\s*(?:select\s[\s\S]*\sfrom\s|insert\s+into\s|update\s+\S+\s+set\s|delete\s+from\s|(?:create|drop|alter)\s+(?:table|index|view|database|schema)\s)/i;

export function plainName(name: string): string {
  return name.toLowerCase().replace(/[_-]/g, "");
}

export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}
