import type { Script } from "node:vm";
import type * as Quick from "./quick.ts";

// Importing a built-in module evaluates all its lazy exports, which would cost more than this file saves.
const { existsSync, readFileSync } = process.getBuiltinModule("node:fs");
const { createRequire } = process.getBuiltinModule("node:module");
const vm = process.getBuiltinModule("node:vm");

export const CODE_CACHE: URL = new URL("quick.cache", import.meta.url);

/** V8 ignores a cache that another version of it made, and compiles the source instead. */
export function compileQuick(): Script {
  const file = new URL("quick.cjs", import.meta.url);
  const source = `(function (module, require, moduleUrl) {"use strict";${readFileSync(file, "utf8")}\n})`;
  return new vm.Script(source, {
    filename: file.href,
    cachedData: existsSync(CODE_CACHE) ? readFileSync(CODE_CACHE) : undefined,
  });
}

/** The bundle of `quick.ts`, from the code that the build compiled ahead of time. */
export function loadQuick(): typeof Quick {
  const module = { exports: {} as typeof Quick };
  compileQuick().runInThisContext()(module, createRequire(import.meta.url), import.meta.url);
  return module.exports;
}
