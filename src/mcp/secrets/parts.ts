/** Takes a setting apart: JSON, URLs, connection strings, headers, cookies, lists and shell scripts. */

import { isUtf8 } from "node:buffer";
import { isObject, type Json, tryParseJson } from "../../base/json/json.ts";
import { type Role, roleOf } from "./names.ts";
import { isPath } from "./paths.ts";
import { isUuid, looksRandom } from "./randomness.ts";
import { percentDecoded } from "./spellings.ts";
import { holdsToken } from "./token-shapes.ts";

/** A setting, or a value inside one. */
export interface Part {
  /** Its own name after those of what holds it, as in `DATABASE_URL.password`. */
  name: string;
  value: string;
  /** `unnamed` is a word of a command that no flag names, or a header or query whose name says nothing. */
  role: Role | "unnamed";
  /** What is written on either side of it, by which even a short one can be recognised. */
  around?: [before: string, after: string];
}

/** Parts overlap, so taking apart stops after this many times the setting's length. The outermost come first. */
const MAX_WORK = 12;
const SCHEME = /^(?:Bearer|Basic|Token|ApiKey|Bot|Key|SSWS) +/i;
const URLS = /(?<![\w+.-])[a-z][\w+.-]{0,30}:\/\/[^\s"<>]+/gi;
/** A password may hold `@`, `/` and `#` unescaped, so it runs to the last `@` before the query. */
const URL_LOGIN = /^[^/]*\/\/(?:([^/:@]*):(?!\d{1,5}(?:[/?,]|$))([^?]+|[^@]+)|([^/:@?]+):?)@/;
/** As Go's MySQL driver and Oracle write it, with no scheme. */
const BARE_LOGIN = /^(?:jdbc:oracle:\w+:)?([\w.-]+[:/])(?!\/)(\S+)@(?:\w*\(|\/\/|[\w.-]+[:/]\w)/;
const NAMED = /(?<![\w.-]|\$\{)(?:--?|\/)?([A-Za-z_][\w.-]{0,80})(?:\\?["'])?(?: ?= ?|:(?!\/\/) *)/g;
const ELEMENT = /<([\w.-]{1,80})>([^<]+)<\/\1>/g;
const QUOTED = /^\\?(["'])(.*?)\\?\1|^\{([^{}"]*)\}/;

export function part(name: string, value: string): Part {
  return { name, value, role: roleOf(name) };
}

/** A header's value without the word that names its scheme. */
export function withoutScheme(value: string): string {
  return value.replace(SCHEME, "");
}

/** The part itself, then all that it holds. */
export function partsOf(setting: Part): Part[] {
  const parts = new Map([[`${setting.role} ${setting.name} ${setting.value}`, setting]]);
  let work = MAX_WORK * setting.value.length;
  for (const whole of parts.values()) {
    work -= whole.value.length;
    for (const inner of work >= 0 && whole.value.length >= 4 ? partsIn(whole) : []) {
      const key = `${inner.role} ${inner.name} ${inner.value}`;
      const isItself = inner.value === whole.value && inner.role === whole.role;
      if (inner.value && !isItself && !parts.has(key)) parts.set(key, inner);
    }
  }
  return [...parts.values()];
}

function* partsIn(whole: Part): Generator<Part> {
  for (const [, token = ""] of whole.value.matchAll(/\bBearer +([\w.~+/=-]{12,})/g)) {
    yield inside(whole, "bearer", token, "token");
  }
  const json = /^\s*[[{]/.test(whole.value) ? tryParseJson(whole.value) : undefined;
  yield* json === undefined ? inText(whole) : inJson(whole, json);
}

/** Each word under the name that it is given, as in `--api-key VALUE`, `--token=VALUE`, `KEY=VALUE` and `X-Key: VALUE`. */
export function partsOfWord(word: string, previous = ""): Part[] {
  const [, own, value = ""] = /^(?:-D(?=\w+\.)|-{0,2})([\w.-]+)(?:=|:(?!\/\/) *)(.*)$/s.exec(word) ?? [];
  const named = own === undefined ? [] : [part(own, withoutScheme(value))];
  // The clients of MySQL join the password to its flag.
  if (word.startsWith("-")) return own === undefined && /^-p\S{6}/.test(word) ? [afterP(word.slice(2))] : named;
  if (/^-p$/i.test(previous)) return [...named, afterP(word)];
  const flag = /^--?(?!-|no-)([\w.-]{2,})$/.exec(previous)?.[1];
  const login = /^(?:-u|--user|--proxy-user)$/.test(previous) ? /^([^:${]+:)(?!\d+$)(.+)$/s.exec(word) : null;
  if (login) return [{ name: "password", value: login[2] ?? "", role: "password", around: [login[1] ?? "", ""] }];
  // A padded base64 value reads like `KEY=` too, so the whole word is weighed as well.
  return [...named, flag === undefined ? unnamed(word) : part(flag, word)];
}

export function partsOfCommand(words: readonly string[]): Part[] {
  return words.flatMap((word, index) => partsOfWord(word, words[index - 1]));
}

function unnamed(value: string): Part {
  return { name: "argument", value, role: "unnamed" };
}

/** `-p` gives a password to many programs, and to others a port, a package or a project. */
function afterP(value: string): Part {
  return /[/:]|@\d|^@/.test(value) || value.length >= 20 ? unnamed(value) : { name: "argument", value, role: "key" };
}

function inside(whole: Part, name: string, value: string, role: Part["role"], around?: Part["around"]): Part {
  return { name: `${whole.name}.${name}`, value, role, around };
}

function isSecretRole(role: Part["role"]): boolean {
  return role === "password" || role === "credential" || role === "token" || role === "qualified";
}

function* inJson(whole: Part, json: Json | undefined, depth = 0): Generator<Part> {
  if (typeof json === "string") yield { ...whole, value: withoutScheme(json) };
  if (depth > 16) return;
  if (Array.isArray(json)) {
    for (const item of json) yield* inJson(whole, item, depth + 1);
    if (json.every((item) => typeof item === "string")) yield* partsOfCommand(json);
  } else if (isObject(json)) {
    for (const [field, item] of Object.entries(json)) {
      const given = field === "value" ? (json.name ?? json.key) : undefined;
      const name = typeof given === "string" ? given : field;
      const role = roleOf(name) === "none" && isSecretRole(whole.role) ? "key" : roleOf(name);
      yield* inJson(inside(whole, name, "", role, [`"${field}":"`, '"']), item, depth + 1);
    }
  }
}

function* inText(whole: Part): Generator<Part> {
  // The colon in a variable such as `${env:NAME}` parts nothing.
  const value = whole.value.replace(/\$\{[^${}]*\}/g, "${}");
  for (const [url] of value.includes("://") ? value.matchAll(URLS) : []) yield* inUrl(whole, url);
  const [, user, password] = (value.includes("@") && BARE_LOGIN.exec(value)) || [];
  if (user && password) yield inside(whole, "password", password, "password", [user, "@"]);

  for (const named of namedValuesIn(value)) {
    // Any cookie may be the one that signs its owner in.
    const isCookie = /cookies?$/i.test(whole.name) && !isSecretRole(named.role);
    yield inside(whole, named.name, named.value, isCookie ? "key" : named.role, named.around);
  }
  for (const [, name = "", text = ""] of value.matchAll(ELEMENT)) {
    yield inside(whole, name, text, roleOf(name), [`<${name}>`, "<"]);
  }
  if (/\s--?\w/.test(value)) {
    const words = value.match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
    yield* partsOfCommand(words.map((word) => word.replace(/^(["'])(.*)\1$/s, "$2")));
  }
  // A login may be one word of a command, as in `ACCOUNT/KEY:SECRET`.
  const last = whole.role === "unnamed" && /^[\w/.@-]+:([\w+=-]+)$/.exec(value.replace(/@sha256:.*/, ""))?.[1];
  if (last) yield inside(whole, "password", last, "unnamed");
  if ((isSecretRole(whole.role) || whole.role === "key") && !isPath(value)) yield* inList({ ...whole, value });
  const bytes = /^[\w+/-]{12,}={0,2}$/.test(value) ? Buffer.from(value, "base64") : undefined;
  if (bytes && isUtf8(bytes) && /^[\t\n\r -~]*$/.test(`${bytes}`)) yield { ...whole, value: `${bytes}` };
}

function* inUrl(whole: Part, url: string): Generator<Part> {
  const [login = "", user, password, alone] = URL_LOGIN.exec(url) ?? [];
  const name = percentDecoded(user ?? alone ?? "");
  if (password) yield inside(whole, "password", percentDecoded(password), "password", [`${user}:`, "@"]);
  if (name && !holdsToken(name)) yield inside(whole, "user", name, "key");
  const [, ...steps] = (url.slice(login.length || url.indexOf("//") + 2).split(/[?#]/)[0] ?? "").split("/");
  // A UUID is an id, unless all that guards the endpoint is that no one can guess its address.
  const isUnguessable = whole.name === "url" || /mcp|\/sse|hook/i.test(whole.name + url);
  for (const step of /^(?:https?|wss?):/i.test(url) ? steps : []) {
    const isId = isUuid(step) ? !isUnguessable : /\.[a-z]{2,4}$|^[\da-f]{40}$/.test(step);
    if (looksRandom(step) && !isId && !holdsToken(step)) yield inside(whole, "path", percentDecoded(step), "key");
  }
  // What a query sends with every request is weighed as a step of the path is, unless its name says more.
  for (const { name, value, role } of namedValuesIn(/\?.*/.exec(url)?.[0] ?? "")) {
    if (role === "none") yield inside(whole, name, value, "unnamed");
  }
}

/** Several keys in one setting, or a name with its password. */
function* inList(whole: Part): Generator<Part> {
  const [, user, password] = /^([\w.@+-]+:|[a-z][a-z\d]{1,15}\/)([^\s/]+)$/.exec(whole.value) ?? [];
  if (user && password) {
    const isLogin = whole.role !== "key" || /auth$/i.test(whole.name);
    yield inside(whole, "password", password, isLogin ? "password" : "key", [user, ""]);
    if (!user.includes("@")) yield inside(whole, "user", user.slice(0, -1), "key");
  }
  const items = whole.value.includes("-----") ? [] : whole.value.split(/[,;|\s]+/);
  for (const item of items.length > 1 ? items : []) {
    if (item.length >= 12 && !/=[^=]/.test(item)) yield inside(whole, "item", item, whole.role);
  }
}

/** Each `name=value`, `name: value` and `"name": "value"` of a text, wherever it stands. */
export function* namedValuesIn(text: string, wanted: (role: Role) => boolean = () => true): Generator<Part> {
  // In a connection string only a semicolon ends a value.
  const isConnection = text.length < 4096 && /^[\w .:/@,\\-]+[=;].*;|;[\w ]+=/.test(text) && !/\n|; \w+=/.test(text);
  for (const { 0: written, 1: name = "", index } of text.matchAll(NAMED)) {
    const role = roleOf(name);
    // A colon in prose names nothing.
    const isProse = /\w: +$/.test(written) && /\w $/.test(text.slice(Math.max(0, index - 2), index));
    if (isProse || !wanted(role)) continue;
    const start = index + written.length;
    const rest = text.slice(start, start + (role === "none" || role === "identifier" ? 128 : 2048));

    const quoted = QUOTED.exec(rest);
    const inQuery = /[?&#]/.test(text.charAt(index - 1));
    const ending = inQuery ? /[&#\s"']|$/ : isConnection ? /;|$/ : /[\s"';]|[,&](?=[\w.-]+[=:])|,?$/;
    const bare = withoutScheme(rest.replace(/^(Bearer|Basic)%20/, "$1 "));
    const given = quoted ? (quoted[2] ?? quoted[3] ?? "") : bare.slice(0, bare.search(ending));
    const at = rest.indexOf(given);
    const around: Part["around"] = [written + rest.slice(0, at), rest.charAt(at + given.length)];
    yield { name, value: quoted ? withoutScheme(given) : inQuery ? percentDecoded(given) : given, role, around };
  }
}
