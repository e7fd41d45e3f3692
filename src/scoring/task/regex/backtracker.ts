/** Matches what RE2 cannot: lookarounds, backreferences and the like. It counts steps, not time, so it is repeatable. */
import { testerOf } from "./character-set.ts";
import type { Anchor, Node } from "./syntax.ts";

type Instruction =
  | { op: "set"; test(code: number): boolean }
  | { op: "anchor"; anchor: Anchor; isWord(code: number): boolean }
  /** Goes on, and tries `to` if that fails; `lazy` swaps the two. */
  | { op: "fork"; to: number; lazy?: boolean }
  | { op: "jump"; to: number }
  /** Notes the position, for a group or for `loop`. */
  | { op: "mark"; slot: number }
  /** Jumps back unless the last round matched nothing. */
  | { op: "loop"; slot: number; to: number }
  | { op: "reference"; slot: number; fold: boolean }
  | { op: "unless"; slot: number; to: number }
  /** Runs the steps up to `to` on their own. */
  | { op: "inner"; to: number; back: number; negated: boolean; advance: boolean }
  | { op: "done" };

export const MAX_STEPS = 5_000_000;
const MAX_PROGRAM = 50_000;
const NO_MATCH = -1;

/** The matcher gives null if it runs out of steps. Throws a SyntaxError for a pattern that it cannot run. */
export function backtracker(node: Node): (text: string) => boolean | null {
  const program = compile(node);
  return (text) => {
    const machine = new Machine(program, text);
    for (let start = 0; start <= machine.codes.length && machine.steps > 0; start++) {
      if (machine.run(0, start) !== NO_MATCH) return machine.steps > 0 ? true : null;
    }
    return machine.steps > 0 ? false : null;
  };
}

/** Each text that matches, in turn, until the steps run out. */
export function* matchesOf(node: Node, text: string): Generator<string> {
  const [machine, characters] = [new Machine(compile(node), text), Array.from(text)];
  for (let start = 0; start < characters.length && machine.steps > 0; start++) {
    const end = machine.run(0, start);
    if (end <= start) continue;
    yield characters.slice(start, end).join("");
    start = end - 1;
  }
}

function compile(root: Node): Instruction[] {
  const program: Instruction[] = [];
  const testers = new Map<Node, (code: number) => boolean>();
  let size = 0;
  let loops = 0;
  const add = <Added extends Instruction>(step: Added): Added => {
    program.push(step);
    return step;
  };
  const either = (first: { to: number }, yes: Node, no: Node): void => {
    emit(yes);
    const skip = add({ op: "jump", to: 0 as number });
    first.to = program.length;
    emit(no);
    skip.to = program.length;
  };
  function emit(node: Node): void {
    if (++size > MAX_PROGRAM) throw new SyntaxError("too many repeats");
    if (node.type === "set") {
      const test = testers.get(node) ?? testerOf(node);
      testers.set(node, test);
      add({ op: "set", test });
    } else if (node.type === "anchor") {
      const isWord = testerOf({ type: "set", items: ["w"], negated: false, fold: false, ascii: node.ascii });
      add({ op: "anchor", anchor: node.anchor, isWord });
    } else if (node.type === "reference") add({ op: "reference", slot: 4 * node.index, fold: node.fold });
    else if (node.type === "condition")
      either(add({ op: "unless", slot: 4 * node.index + 2, to: 0 }), node.yes, node.no);
    else if (node.type === "group") {
      add({ op: "mark", slot: 4 * node.index });
      emit(node.body);
      add({ op: "mark", slot: 4 * node.index + 2 });
    } else if (node.type === "look" || node.type === "atomic") {
      const back = node.type === "look" && node.behind ? widthOf(node.body) : 0;
      const negated = node.type === "look" && node.negated;
      const inner = add({ op: "inner", to: 0 as number, back, negated, advance: node.type === "atomic" });
      emit(node.body);
      inner.to = program.push({ op: "done" });
    } else if (node.type === "repeat") {
      for (let round = 0; round < node.min; round++) emit(node.body);
      const forks: { to: number }[] = [];
      if (node.max === Number.POSITIVE_INFINITY) {
        // Groups have the even slots, and loops the odd ones.
        const [to, slot] = [program.length, 2 * loops++ + 1];
        forks.push(add({ op: "fork", to: 0, lazy: node.lazy }));
        add({ op: "mark", slot });
        emit(node.body);
        add({ op: "loop", slot, to });
      } else {
        for (let round = node.min; round < node.max; round++) {
          forks.push(add({ op: "fork", to: 0, lazy: node.lazy }));
          emit(node.body);
        }
      }
      for (const fork of forks) fork.to = program.length;
    } else if (node.type === "choice" && node.parts.length > 1) {
      const half = node.parts.length >> 1;
      const [first, second] = [node.parts.slice(0, half), node.parts.slice(half)];
      either(add({ op: "fork", to: 0 }), { type: "choice", parts: first }, { type: "choice", parts: second });
    } else for (const part of node.parts) emit(part);
  }
  emit(root);
  return [...program, { op: "done" }];
}

function widthOf(node: Node): number {
  if (node.type === "set") return 1;
  if (node.type === "anchor" || node.type === "look") return 0;
  if (node.type === "group" || node.type === "atomic") return widthOf(node.body);
  if (node.type === "repeat" && node.min === node.max) return node.min * widthOf(node.body);
  if (node.type === "sequence") return node.parts.reduce((sum, part) => sum + widthOf(part), 0);
  const [width, other] = node.type === "choice" ? new Set(node.parts.map(widthOf)) : [];
  if (width === undefined || other !== undefined) throw new SyntaxError("a look-behind that has no fixed width");
  return width;
}

class Machine {
  readonly codes: number[];
  steps: number;
  readonly #program: Instruction[];
  readonly #slots: number[] = [];
  /** Pairs: a step and position to go back to, or a slot (as `~slot`) and the value to give it back. */
  readonly #trail: number[] = [];

  constructor(program: Instruction[], text: string) {
    this.#program = program;
    this.codes = Array.from(text, (character) => character.codePointAt(0) ?? 0);
    this.steps = MAX_STEPS + 10 * text.length;
  }

  /** Where the match ends. */
  run(from: number, start: number): number {
    const [trail, slots] = [this.#trail, this.#slots];
    const floor = trail.length;
    let [next, at] = [from, start];
    while (this.steps-- > 0) {
      const step = this.#program[next++];
      if (!step || step.op === "done") return this.#commit(floor, at);
      if (step.op === "jump") next = step.to;
      else if (step.op === "fork") {
        trail.push(step.lazy ? next : step.to, at);
        if (step.lazy) next = step.to;
      } else if (step.op === "mark") {
        trail.push(~step.slot, slots[step.slot] ?? NO_MATCH);
        slots[step.slot] = at;
      } else if (step.op === "loop") next = slots[step.slot] === at ? next : step.to;
      else if (step.op === "unless") next = (slots[step.slot] ?? NO_MATCH) === NO_MATCH ? step.to : next;
      else if (step.op === "inner") {
        const end = at < step.back ? NO_MATCH : this.run(next, at - step.back);
        at = (end === NO_MATCH) !== step.negated ? NO_MATCH : step.advance ? end : at;
        next = step.to;
      } else at = this.#consume(step, at);
      while (at === NO_MATCH) {
        if (trail.length === floor) return NO_MATCH;
        const [value = 0, place = 0] = [trail.pop(), trail.pop()];
        if (place < 0) slots[~place] = value;
        else [next, at] = [place, value];
      }
    }
    return NO_MATCH;
  }

  /** Drops the choices that a finished match left open, and keeps what is needed to undo its groups. */
  #commit(floor: number, end: number): number {
    const left = this.#trail.splice(floor);
    for (let index = 0; index < left.length; index += 2) {
      const [place = 0, value = 0] = [left[index], left[index + 1]];
      if (place < 0) this.#trail.push(place, value);
    }
    return end;
  }

  #consume(step: Extract<Instruction, { op: "set" | "anchor" | "reference" }>, at: number): number {
    const { codes } = this;
    const [before, after] = [codes[at - 1], codes[at]];
    if (step.op === "set") return after !== undefined && step.test(after) ? at + 1 : NO_MATCH;
    if (step.op === "reference") {
      const [from = NO_MATCH, to = NO_MATCH] = [this.#slots[step.slot], this.#slots[step.slot + 2]];
      const lower = (code = 0): string => String.fromCodePoint(code).toLowerCase();
      if (to === NO_MATCH || to < from || at + to - from > codes.length) return NO_MATCH;
      for (let index = from; index < to; index++, this.steps--) {
        const [a, b] = [codes[index], codes[at + index - from]];
        if (a !== b && !(step.fold && lower(a) === lower(b))) return NO_MATCH;
      }
      return at + to - from;
    }
    const edge = (before !== undefined && step.isWord(before)) !== (after !== undefined && step.isWord(after));
    const holds: Record<Anchor, boolean> = {
      start: at === 0,
      end: after === undefined,
      "last-line-end": after === undefined || (after === 10 && at === codes.length - 1),
      "line-start": at === 0 || before === 10,
      "line-end": after === undefined || after === 10,
      boundary: edge,
      "no-boundary": !edge,
    };
    return holds[step.anchor] ? at : NO_MATCH;
  }
}
