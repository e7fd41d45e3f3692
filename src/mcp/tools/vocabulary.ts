/** What names say about tools and arguments when no config does. docs/replay.md prints these lists. */

function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

export const READ_VERBS: ReadonlySet<string> = words(`
  get list read search find fetch show describe view lookup browse inspect count retrieve echo
  status diff stat tree preview explain calculate compare validate`);

export const REMOVING_VERBS: ReadonlySet<string> = words(
  "delete remove drop purge truncate clear clean reset kill destroy rm",
);
export const MOVING_VERBS: ReadonlySet<string> = words("move rename mv");
export const OVERWRITING_VERBS: ReadonlySet<string> = words("write set put overwrite");
/** These replace what was there, unless the target is a list. */
export const STORING_VERBS: ReadonlySet<string> = words("save store upsert");

export const ADDING_VERBS: ReadonlySet<string> = words(
  "create add insert copy append upload send post publish commit mkdir submit book register invite",
);
/** These may only put a connection into another mode. */
export const SWITCHING_VERBS: ReadonlySet<string> = words(
  "set change toggle start stop enable disable subscribe unsubscribe",
);
/** What is written to one of these ends with its connection, whatever the verb. */
export const SESSION_NOUNS: ReadonlySet<string> = words("session connection context transaction cursor current active");

export const WRITE_VERBS: ReadonlySet<string> = new Set([
  ...ADDING_VERBS,
  ...SWITCHING_VERBS,
  ...REMOVING_VERBS,
  ...MOVING_VERBS,
  ...OVERWRITING_VERBS,
  ...STORING_VERBS,
  ...words(`
  update edit modify patch push merge cancel close archive assign apply replace increment decrement approve reject
  restore mark transition bump dismiss grant revoke`),
]);

/** A tool with one of these in its name says which things there are. */
export const LISTING_WORDS: ReadonlySet<string> = words(
  "list ls dir directory directories folder tree search find glob browse",
);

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

/** `list_delete` and `view_create` act on a list and a view. So does `list_push`, but `get_update` reads an update. */
export const ALWAYS_VERB = /^(?:create|delete|remove|add|insert|append|replace|rename|clear|write)$/;

export const VERB_AFTER_NOUN = /^(?:update|set|edit|reset|push|pop|move|save|apply|upsert|increment|decrement)$/;

export const ONLY_READING = /^(?:get|read|fetch|show|describe|retrieve)$/;

/** These end a name to say how much or when, and leave the word before them to say what it does. */
export const MANNER = /^(?:all|now|bulk|batch|many|one|async|v\d+|[a-z]{3,}[^e]ed)$/;

/** Reading verbs that may be the noun of a name such as `view_drop`. */
export const ALSO_NOUN = /^(?:list|search|view|status|count|diff|stat|tree|preview|lookup)$/;
/** Actions that are rather what such a verb reads, as in `search_index`. */
export const ALSO_OBJECT = /^(?:index|commit|book|post|archive|release|build|run|link|process|patch)$/;
/** A description may open with one of these and still be of a read. */
export const READING_ACTION =
  /^(?:run|execute|use|load|open|select|sort|take|generate|process|download|export|.*i[sz]e|.*ify)$/;

/** Verbs that seldom end the name of a read, though they are too often nouns to make a tool a write. */
export const ACTIONS: ReadonlySet<string> = words(`
  build index sync refresh flush load import export install deploy run execute trigger init migrate generate compact
  prune expire evict invalidate rotate lock claim acquire reserve allocate consume ack acknowledge take drain release
  open share link attach detach pin sort shuffle trim split swap switch select use activate pause resume retry abort
  rollback revert undo wipe erase discard empty pull clone checkout download process repair fix clean cleanup warm`);

/** A read of one of these hands out something that the next read will not get. */
export const CONSUMED: ReadonlySet<string> = words("next new fresh unique unused nonce lock lease");

/** Arguments that only tell one request from another. */
export const PER_REQUEST = /(?:request|trace|correlation|idempotency|mutation)(?:id|key)$|^(?:ts|timestamp|nonce|now)$/;
export const CLOCK_NAME = /^(?:ts|timestamp)$/;

/** Names that hold wording, also as the end of a longer name. */
export const PROSE = /(?:content|text|body|message|description|comment|observation|note|title|subject|summary)s?$/;

/** The arguments that hold what a write stores, where others say where it goes. */
export const PAYLOAD = /^(?:new)?(?:value|val|data|amount|total|count|quantity|qty|balance)$/;

/** The booleans that are the effect itself, where others only say how to go about it. */
export const SWITCH =
  /^(?:is)?(?:enabled?|disabled|active|on|done|completed?|checked|state|public|private|visible|archived|locked|starred|pinned|resolved|approved|paid)$/;

/** The argument by which one tool does the work of several. */
export const MODE = /^(?:mode|action|operation|op)$/i;

export const CHANGING_SQL = /^\s*(?:insert|update|delete|create|drop|alter|truncate|replace|merge)\s/;

/** These end like a path's name, and need not be one. */
export const NOT_A_PATH = /(?:resource|profile)s?$/;
export const COMMIT_NAME = /^(?:(?:commit)?(?:hash|sha)|commit|revision|ref|object)$/;
export const CODE_NAME = /^(?:code|script|command|expression)$/;
/** These only find the place of an edit. */
export const LOCATOR_NAME = /^(?:old|search|find)(?:text|string|str|content)$/;
export const REPLACEMENT_NAME = /^(?:sql|new(?:string|str))$/;
export const LABEL_NAME = /(?:type|kind|mode|encoding|language)$/;
export const DRY_RUN_NAME = /^(?:dryrun|preview|simulate|validateonly)$/;

export function plainName(name: string): string {
  return name.toLowerCase().replace(/[_-]/g, "");
}

export function singular(word: string): string {
  return word.replace(/ies$/, "y").replace(/(?<![su])s$/, "");
}

export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}
