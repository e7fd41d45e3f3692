/**
 * The thread in which simulators run. Their code is interpreted by QuickJS inside WebAssembly, which is given no host
 * function at all: text goes in and text comes out. The thread keeps a slow simulator from holding up anyone else.
 */
import { parentPort } from "node:worker_threads";
import variant from "@jitl/quickjs-wasmfile-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSSyncVariant, Scope } from "quickjs-emscripten-core";
import { messageOf } from "../../base/reprise-error.ts";
import { type Job, type JobOutcome, LIMITS } from "./job.ts";

const PAGE_BYTES = 65_536;
/** QuickJS asks whether to stop once in this many branches and calls. */
const STEPS_PER_POLL = 10_000;

/** Runs before the simulator's code, and gives the function that calls it. */
const PRELUDE = `(now, seed) => {
  const { parse, stringify } = JSON;
  const Clock = Date;
  function Fixed(...parts) {
    const date = parts.length > 0 ? new Clock(...parts) : new Clock(now);
    return new.target ? date : String(new Clock(now));
  }
  Object.assign(Fixed, { prototype: Clock.prototype, parse: Clock.parse, UTC: Clock.UTC, now: () => now });
  globalThis.Date = Clock.prototype.constructor = Fixed;
  globalThis.structuredClone = (value) => parse(stringify(value));
  Math.random = () => {
    seed = (seed + 0x9e3779b9) >>> 0;
    let mixed = Math.imul(seed ^ (seed >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
  return (exports, stateText, tool, argumentsText) => {
    if (typeof exports.simulate !== "function") throw new TypeError("it exports no function named simulate");
    const state = parse(stateText);
    const returned = exports.simulate(state, tool, parse(argumentsText));
    return stringify({ state: returned?.state ?? state, result: returned?.result });
  };
}`;

// QuickJS's own memory limit undercounts in this build, so the WebAssembly memory itself is capped.
const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: LIMITS.memoryBytes / PAGE_BYTES });
const quickjs = await newQuickJSWASMModuleFromVariant(
  newVariant(variant as unknown as QuickJSSyncVariant, { wasmMemory }),
);

/** Each job has a runtime of its own, so nothing passes from one call or take to the next but the state. */
function perform({ code, state, tool, args, now, seed }: Job): JobOutcome {
  let polls = 0;
  const exhausted = (): boolean => polls * STEPS_PER_POLL > LIMITS.steps;
  const scope = new Scope();
  const runtime = scope.manage(quickjs.newRuntime({ maxStackSizeBytes: LIMITS.stackBytes }));
  runtime.setInterruptHandler(() => {
    polls++;
    return exhausted();
  });
  const context = scope.manage(runtime.newContext());
  const kept = (outcome: ReturnType<typeof context.evalCode>) => scope.manage(context.unwrapResult(outcome));
  try {
    const numbers = [now, seed].map((value) => scope.manage(context.newNumber(value)));
    const call = kept(context.callFunction(kept(context.evalCode(PRELUDE)), context.undefined, numbers));
    const exports = kept(context.evalCode(code, "simulator.js", { type: "module" }));
    const texts = [state, tool, args].map((text) => scope.manage(context.newString(text)));
    const output = context.getString(kept(context.callFunction(call, context.undefined, exports, ...texts)));
    scope.dispose();
    return output.length > LIMITS.outputCharacters ? { fault: "its state and result are too large" } : { output };
  } catch (error) {
    if (exhausted()) return { fault: `it took more than ${LIMITS.steps} steps`, spent: true };
    const full = wasmMemory.buffer.byteLength > LIMITS.memoryBytes * 0.75;
    const fault = full ? `it used more than ${LIMITS.memoryBytes / 2 ** 20} MB of memory` : describe(error);
    // Once memory or stack has run out, QuickJS may abort in freeing the runtime. The thread is replaced instead.
    if (full || /memory|stack/i.test(fault)) return { fault, spent: true };
    scope.dispose();
    return { fault };
  }
}

function describe(error: unknown): string {
  const line = /simulator\.js:(\d+)/.exec((error instanceof Error && error.stack) || "")?.[1];
  return `${messageOf(error).slice(0, 300)}${line ? ` (line ${line})` : ""}`;
}

parentPort?.on("message", (job: Job) => parentPort?.postMessage(perform(job)));
