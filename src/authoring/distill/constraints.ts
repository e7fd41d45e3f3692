import { asObject, type Json, type JsonObject } from "../../base/json/json.ts";
import type { Exchange } from "../../cassette/records.ts";
import { normalPath } from "../../mcp/tools/arguments.ts";
import { familyOf, isListing } from "../../mcp/tools/meaning.ts";
import { wordsOf } from "../../mcp/tools/vocabulary.ts";
import { WORKDIR } from "../../mcp/wire/workdir.ts";
import { matchesArguments } from "../../scoring/task/argument-match.ts";
import type { ArgPredicate, Matcher } from "../../scoring/task/predicates.ts";
import { Wording } from "../../scoring/task/wording.ts";
import type { Constraint } from "./constraint.ts";
import { onMarking, onReplaced } from "./edits.ts";
import { changesIn, type Fact, factOf, factsIn, isSmall, principal, storedFigure } from "./facts.ts";
import { type Argument, argumentsIn, baseName, changesState, dryRunFlag, isPayload, removingModes } from "./roles.ts";
import { type Sources, searchForWhole } from "./sources.ts";
import { quotedIn } from "./terms.ts";
import { contentWords, dictates } from "./words.ts";

const MAX_FACTS = 12;
const MAX_KEPT = 3;

/** What must hold of `args`, which are the call's own or the share of one item in a batch. */
export function constraintsOf(call: Exchange, args: JsonObject, sources: Sources): Constraint[] {
  const { trace } = sources;
  const all = argumentsIn(args, trace.ruleOf(call.server, call.tool ?? "").free);
  const ignored = trace.ruleOf(call.server, call.tool ?? "").ignore ?? [];
  const given = all.filter(({ path }) => !ignored.includes(path.replaceAll("[]", "")));
  const targets = given.flatMap((argument) => onIdentifier(argument, call, sources) ?? []);
  const texts = new Map<string, string[]>();
  // A stored sentence or document that nothing gave the agent whole is its own wording.
  const isWording = (argument: Argument): boolean =>
    argument.role === "prose" ||
    (stores(call, argument, sources) &&
      /\S\s+\S|^\s*[[{]/.test(String(argument.value)) &&
      !targets.some((target) => target.argument === argument.path));
  for (const { path, value } of given.filter(isWording)) {
    const whole = path.replace(/(?:\[\])+$/, "");
    texts.set(whole, [...(texts.get(whole) ?? []), String(value)]);
  }
  const context = new Wording(
    given.flatMap((argument) => (isWording(argument) ? [] : String(argument.value))).join("\n"),
  );
  const contents = [...texts]
    .flatMap(([path, parts]) => onProse(path, parts.join("\n"), context, targets, call, sources))
    // Facts are found in any case, but only free text is matched so.
    .filter(({ argument, matcher }) => matchesArguments({ must_match: { [argument]: matcher } }, args));
  // No two programs are alike, except in the files and ids that the prompt gave them to work on.
  for (const { path, value } of given.filter(({ role }) => role === "code")) {
    const named = factsIn(String(value), sources, call.seq).filter(
      ({ from, kind }) => from === "prompt" && kind === "code",
    );
    for (const fact of named)
      contents.push({ argument: path, about: "content", matcher: { contains: fact.text }, fact });
  }
  const properties = asObject(trace.schemaOf(call.server, call.tool).properties);
  const flag = dryRunFlag(properties);
  const real: Constraint[] =
    flag && asObject(properties[flag]).default === false
      ? [{ argument: flag, about: "flag", matcher: { equals: false } }]
      : [];
  // Such a mode says what the call does, as a tool's name would.
  const mode = removingModes(properties)?.argument;
  const chosen = mode === undefined ? undefined : trace.fullArguments(call)[mode];
  if (mode !== undefined && chosen !== undefined && changesState(trace, call))
    real.push({ argument: mode, about: "flag", matcher: { equals: chosen } });
  // Two items of one list cannot both be asked of a single item.
  const distinct = targets.filter(
    ({ argument }, index) => argument !== mode && targets.findIndex((other) => other.argument === argument) === index,
  );
  const replaced = onReplaced(given, call, sources);
  const marks = contents.length + replaced.length === 0 ? onMarking(given, sources) : [];
  return [...distinct, ...contents, ...replaced, ...marks, ...real];
}

function stores(call: Exchange, argument: Argument, { trace }: Sources): boolean {
  return isPayload(argument) && familyOf(call.tool ?? "") === "writes" && changesState(trace, call);
}

/** A condition on a path, id, label or stored value, if the prompt or an earlier result gave it or led to it. */
export function onIdentifier(argument: Argument, call: Exchange, sources: Sources): Constraint | undefined {
  const { path, value, role } = argument;
  const stored = stores(call, argument, sources);
  if (stored && typeof value === "boolean") return { argument: path, about: "content", matcher: { equals: value } };
  const known = (text: string): Fact | undefined => {
    if (!/[\p{L}\p{N}]/u.test(text) || text === WORKDIR) return undefined;
    if (sources.inPrompt(text)) return { text, kind: "code", from: "prompt" };
    const teller = sources.teller(text, call.seq);
    return teller && { text, kind: "code", from: "result", teller };
  };
  const text = String(value);
  const constraint = (
    fact: Fact | undefined,
    matcher: Matcher,
    about: Constraint["about"] = "target",
  ): Constraint | undefined => fact && { argument: path, about, matcher, fact };
  if (role === "path") {
    const name = baseName(text);
    const folder = text.slice(0, text.lastIndexOf(name));
    const stem = known(name.replace(/\.\w{1,5}$/, ""));
    const named = stem?.from === "prompt" && !sources.inPrompt(name) ? stem : known(name);
    if (named)
      return constraint({ ...named, listed: named.teller && isListing(named.teller.tool ?? "") }, { equals: value });
    if (sources.hadRead(text, call)) return { argument: path, about: "target", matcher: { equals: value } };
    const parent = known(baseName(folder));
    return parent?.from === "prompt" ? constraint(parent, { starts_with: folder }) : undefined;
  }
  if (role === "label") {
    const words = text.split(/[_\s-]+/);
    const pattern = words.map((word) => word.replace(/[^\p{L}\p{N}]/gu, "\\$&")).join("[_ -]?");
    if (!sources.inPrompt(text) && !sources.inPrompt(words.join(" "))) return undefined;
    return constraint({ text, kind: "word", from: "prompt" }, { regex: `(?i)^${pattern}$` }, "content");
  }
  if (role !== "identifier") return undefined;
  const fact = known(text);
  if (fact || !/^-?\d+(?:\.\d+)?$/.test(text))
    return constraint(fact, { equals: value }, stored ? "content" : "target");
  const figure = stored
    ? storedFigure(text, sources, call.seq)
    : factOf({ text, kind: "number", aside: false, doubtful: false }, sources, call.seq);
  return constraint(figure, { equals: value }, "content");
}

/** `context` holds the call's other arguments: what they say need not be said again. */
function onProse(
  argument: string,
  text: string,
  context: Wording,
  targets: Constraint[],
  call: Exchange,
  sources: Sources,
): Constraint[] {
  if (dictates(sources.prompt, text)) {
    const fact: Fact = { text: text.trim().replace(/[.!]$/, ""), kind: "word", from: "prompt" };
    return [{ argument, about: "content", matcher: { contains: fact.text }, fact }];
  }
  const facts = factsIn(text, sources, call.seq).filter((fact) => !searchForWhole(fact.text)(context));
  // A commit's message only describes the change, unless the prompt says what to put in it.
  if (wordsOf(call.tool ?? "").includes("commit") && !/\b(?:message|mention|say|referenc)|["“`]/i.test(sources.prompt))
    return [];
  const rewrites = (read: Exchange | undefined): boolean =>
    read !== undefined &&
    familyOf(call.tool ?? "") === "writes" &&
    targets.some(({ matcher }) => {
      return argumentsIn(read.arguments).some(
        ({ role, value }) => role === "path" && normalPath(String(value)) === normalPath(String(matcher.equals)),
      );
    });
  const kept = facts.filter(({ teller }) => rewrites(teller));
  const learnt = principal(
    facts.filter((fact) => fact.from !== "prompt" && !kept.includes(fact)),
    sources.prompt,
  );
  const told = facts.filter(({ from }) => from === "prompt");
  // A word of the prompt that also stands in a result only picked out the data. One that does not is news.
  const quotes = quotedIn(sources.prompt);
  const isNews = (fact: Fact): boolean => {
    const search = searchForWhole(fact.text);
    const seen = sources
      .before(call.seq)
      .some((read) => search(sources.trace.said(read)) || search(sources.trace.asked(read)));
    return quotes.includes(fact.text) || !(seen || fact.aside);
  };
  // Beside a figure that was worked out, a small number of the prompt is shown working.
  const isWorking = ({ kind, text }: Fact): boolean =>
    kind === "number" && isSmall(text) && learnt.some((fact) => fact.from === "computed" && !isSmall(fact.text));
  const news = told.filter((fact) => isNews(fact) && !isWorking(fact));
  const old = sources.before(call.seq).findLast((read) => rewrites(read) && !changesState(sources.trace, read));
  const changed = old ? changesIn(text, old, sources, call.seq) : [];
  const chosen = [...news, ...learnt, ...changed.filter((change) => !facts.some((fact) => fact.text === change.text))];
  if (chosen.length === 0)
    chosen.push(...(told.length > 0 && kept.length === 0 ? told : lastWordOfPrompt(text, context, sources)));
  const constraint =
    (about: Constraint["about"]) =>
    (fact: Fact): Constraint => ({
      argument,
      about,
      matcher: { contains: fact.text.replace(/(?<=^[A-Z][a-z]+day)s$/, "") },
      fact,
    });
  return [...chosen.slice(0, MAX_FACTS).map(constraint("content")), ...kept.slice(0, MAX_KEPT).map(constraint("kept"))];
}

/** In a plain sentence from the prompt, the object is what a rewording keeps: "tea" in "prefers tea". */
function lastWordOfPrompt(text: string, context: Wording, sources: Sources): Fact[] {
  const word = contentWords(text).findLast((one) => sources.inPrompt(one) && !searchForWhole(one)(context));
  // Text matches as a substring, so the singular finds both forms.
  return word === undefined
    ? []
    : [{ text: word.replace(/(?<=[a-z]{3}[^aeiosu])s$/, ""), kind: "word", from: "prompt" }];
}

export function predicateFrom(constraints: readonly Constraint[]): ArgPredicate | undefined {
  const equal = new Map<string, Json>();
  const others = new Map<string, Matcher>();
  for (const { argument, matcher } of constraints) {
    const earlier = others.get(argument);
    if (matcher.equals !== undefined) equal.set(argument, matcher.equals);
    else if (earlier && matcher.contains !== undefined) {
      others.set(argument, { contains_all: [...(earlier.contains_all ?? [earlier.contains ?? ""]), matcher.contains] });
    } else others.set(argument, matcher);
  }
  if (constraints.length === 0) return undefined;
  return {
    ...(equal.size > 0 && { must_include: Object.fromEntries(equal) }),
    ...(others.size > 0 && { must_match: Object.fromEntries(others) }),
  };
}
