import { canonicalJson, type Json, stringifyJson } from "../../base/json/json.ts";
import { clip } from "../../base/plain-text.ts";
import { paint } from "../terminal/terminal.ts";
import type { Call, CallPair } from "./align-calls.ts";

const MARKS = { same: " ", changed: "|", only_a: "<", only_b: ">" } as const;
const COLOURS = { same: "dim", changed: "yellow", only_a: "red", only_b: "green" } as const;
/** How much of two long values is shown before the place where they part. */
const CONTEXT = 12;

/** Two columns of `width`, marked as `diff -y` marks them. Below a changed call stand the arguments that differ. */
export function sideBySide(titles: readonly string[], pairs: readonly CallPair[], width: number): string[] {
  const row = (left = "", mark = " ", right = ""): string =>
    `${clip(left, width).padEnd(width)} ${mark} ${clip(right, width)}`.trimEnd();
  const lines = pairs.flatMap(({ status, a, b }) => [
    paint(COLOURS[status], row(a && callText(a), MARKS[status], b && callText(b))),
    ...(status === "changed" && a && b ? differences(a, b) : []).map(([left, right]) => row(left, " ", right)),
  ]);
  return [paint("bold", row(titles[0], " ", titles[1])), ...lines];
}

function callText({ server, method, tool, arguments: args }: Call): string {
  return `${tool === undefined ? `${server} ${method}` : `${server}.${tool}`} ${stringifyJson(args)}`;
}

function differences(a: Call, b: Call): string[][] {
  const text = (value: Json | undefined): string => (value === undefined ? "(absent)" : canonicalJson(value));
  const [before, after] = [new Map(Object.entries(a.arguments)), new Map(Object.entries(b.arguments))];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    const [left, right] = [text(before.get(name)), text(after.get(name))];
    if (left === right) return [];
    let shared = 0;
    while (left[shared] === right[shared]) shared++;
    const from = shared > 2 * CONTEXT ? shared - CONTEXT : 0;
    return [[left, right].map((value) => `    ${name}: ${from > 0 ? "…" : ""}${value.slice(from)}`)];
  });
}
