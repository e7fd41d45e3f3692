export interface Secret {
  /** The variable or header that it came from, which names its placeholder. */
  name: string;
  value: string;
}

export interface SecretSources {
  env?: Readonly<Record<string, string | undefined>>;
  headers?: Readonly<Record<string, string>>;
  /** The words of a server's command. */
  args?: readonly string[];
  /** Names of variables that the user declared secret. Their values are replaced whatever their length. */
  configured?: readonly string[];
}

type Named = [name: string, value: string | undefined];

/** A shorter value is too likely to be an ordinary word, and replacing it would garble the recording. */
export const MIN_SECRET_LENGTH = 12;

const SECRET_NAME =
  /(?:SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|APIKEY|COOKIE|AUTHORIZATION)|(?:^|_)(?:KEY|PASS|PAT|AUTH|DSN|JWT|BEARER|\w*TOKEN)(?:_|$)/;
/** These name where a secret is, or say something about it. */
const ABOUT_A_SECRET =
  /_(?:FILE|PATH|DIR|SOCK|HOST|URL|ENDPOINT|NAME|TYPE|MODE|METHOD|HELPER|LIMIT|TTL)$|^GIT_CONFIG_KEY/;
const URL_PASSWORD = /^[a-z][a-z\d+.-]*:\/\/[^/:@]*:([^/@]+)@/i;
const PATH = /^(?:\.{0,2}|~|[A-Za-z]:)[\\/][^+=]*$/;
const BEARER_TOKEN = /\bBearer +([\w.~+/=-]+)/g;

export function looksSecret(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replaceAll("-", "_")
    .toUpperCase();
  return SECRET_NAME.test(words) && !ABOUT_A_SECRET.test(words);
}

/** The values to keep out of a cassette, and the names of those that look secret but are too short to replace. */
export function findSecrets({ env = {}, headers = {}, args = [], configured = [] }: SecretSources): {
  secrets: Secret[];
  tooShort: string[];
} {
  const secrets: Secret[] = [];
  const tooShort: string[] = [];
  const consider = (name: string, value: string): void => {
    if (configured.includes(name) || value.length >= MIN_SECRET_LENGTH) secrets.push({ name, value });
    else if (!/^(?:\d{1,3}|true|false|yes|no|on|off)$/i.test(value)) tooShort.push(name);
  };
  const variables = Object.keys(env)
    .sort()
    .map((name): Named => [name, env[name]]);
  for (const [name, value] of [...variables, ...namedArguments(args)]) {
    if (!value) continue;
    const password = URL_PASSWORD.exec(value)?.[1];
    if (configured.includes(name) || looksSecret(name)) consider(name, value);
    if (password) consider(`${name}.password`, percentDecoded(password));
    for (const [, token = ""] of value.matchAll(BEARER_TOKEN)) {
      if (token.length >= MIN_SECRET_LENGTH) secrets.push({ name: `${name}.bearer`, value: token });
    }
    for (const [, parameter = "", given = ""] of value.includes("://")
      ? value.matchAll(/[?&]([\w-]+)=([^&#]+)/g)
      : []) {
      if (looksSecret(parameter)) consider(`${name}.${parameter}`, percentDecoded(given));
    }
  }
  for (const [name, value] of Object.entries(headers)) {
    const credential = value.replace(/^(?:Bearer|Basic|Token)\s+/i, "");
    if (credential && looksSecret(name)) consider(name.toLowerCase(), credential);
  }
  return { secrets, tooShort };
}

/** Each word under the name that it is given, as in `--api-key VALUE`, `--token=VALUE`, `KEY=VALUE` and `X-Key: VALUE`. */
function namedArguments(args: readonly string[]): Named[] {
  return args.flatMap((word, index): Named[] => {
    const [, own, value = word] =
      /^-{0,2}([\w-]+)(?:=|:(?!\/\/) *(?:(?:Bearer|Basic|Token) +)?)(.*)$/s.exec(word) ?? [];
    // A switch such as `--auth` may be followed by the server's folder, which every call then names.
    const flag = PATH.test(word) ? undefined : /^--?(?!-|no-)([\w-]+)$/.exec(args[index - 1] ?? "")?.[1];
    if (word.includes("${") || (own === undefined && word.startsWith("-"))) return [];
    // A padded base64 value reads like `KEY=` too.
    const whole: Named[] = word.startsWith("-") ? [] : [[flag ?? "argument", word]];
    return own === undefined ? whole : [[own, value], ...whole];
  });
}

/** What a URL's part stands for, provided that the part as written is among that value's spellings. */
function percentDecoded(part: string): string {
  try {
    const value = decodeURIComponent(part);
    return value === part || spellingsOf(value).includes(part) ? value : part;
  } catch {
    return part;
  }
}

/** Kinds of token that their issuers made recognisable, as regular expressions. */
export const TOKEN_SHAPES: Readonly<Record<string, string>> = {
  "github-token": String.raw`gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}`,
  "gitlab-token": String.raw`glpat-[\w-]{20,}`,
  "api-key": String.raw`sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{20,})`,
  "stripe-key": "[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
  "slack-token": "xox[abeprs]-[A-Za-z0-9-]{10,}",
  "aws-key": "A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9+/])",
  "google-key": String.raw`AIza[\w-]{35}(?![\w+/-])`,
  "npm-token": "npm_[A-Za-z0-9]{36}",
  "notion-token": "ntn_[A-Za-z0-9]{40,}",
  "huggingface-token": "hf_[A-Za-z0-9]{30,}",
  // Without a bound on the header, a long run of would-be starts takes quadratic time.
  jwt: String.raw`eyJ[\w-]{8,2048}\.eyJ[\w-]{8,}\.[\w-]{8,}`,
  "private-key": String.raw`-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=:,\\-]{16,16384}?-----END [A-Z ]*PRIVATE KEY-----`,
};

/** A value as it stands, and as it looks inside a URL, JSON text or base64. Longest first. */
export function spellingsOf(value: string): string[] {
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  const url = encodeURIComponent(Buffer.from(value).toString());
  const strictUrl = url.replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  const spellings = [
    value,
    escaped(value),
    escaped(escaped(value)),
    escaped(value).replaceAll("/", "\\/"),
    escaped(value).replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
    url,
    strictUrl,
    strictUrl.replaceAll("%20", "+"),
    strictUrl.replaceAll("%2F", "/"),
    url.replace(/%[0-9A-F]{2}/g, (code) => code.toLowerCase()),
    encodeURI(Buffer.from(value).toString()),
    ...base64Spellings(Buffer.from(value)),
  ];
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

/** Inside longer data a value can start at three offsets, and its first and last characters mix with its neighbours. */
function base64Spellings(bytes: Buffer): string[] {
  const cores = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString("base64")
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  return [bytes.toString("base64"), ...cores]
    .filter((spelling) => spelling.length >= 8)
    .flatMap((spelling) => [spelling, spelling.replaceAll("+", "-").replaceAll("/", "_")]);
}
