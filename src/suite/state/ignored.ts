import picomatch from "picomatch";
import { isObject, type Json } from "../../base/json/json.ts";
import { normalPath } from "../../mcp/tools/arguments.ts";
import { TARGET_KINDS, targetPattern } from "../../scoring/task/target-pattern.ts";

type Test = (text: string) => boolean;

/** What `sandbox.ignore` leaves out: files by glob, other targets by pattern, and fields after a `#`. */
export class Ignored {
  readonly #paths: Test[] = [];
  readonly #targets: Test[] = [];
  readonly #fields: { target: Test; field: Test }[] = [];

  constructor(patterns: readonly string[] = []) {
    for (const pattern of patterns) {
      const path = pattern.replace(/^file:/, "");
      const [, target, field] = /^([^#]*)#(.+)$/s.exec(pattern) ?? [];
      if (!TARGET_KINDS.test(path)) this.#paths.push(pathTest(path));
      else if (target && field) this.#fields.push({ target: targetPattern(target), field: targetPattern(field) });
      else this.#targets.push(targetPattern(pattern));
    }
  }

  /** A folder that is ignored hides all that it holds. */
  hasPath(path: string): boolean {
    return this.#paths.some((test) => test(path));
  }

  hasTarget(target: string): boolean {
    return this.#targets.some((test) => test(target));
  }

  /** A field is left out at any depth. */
  withoutFields(target: string, value: Json): Json {
    const tests = this.#fields.filter((rule) => rule.target(target));
    const strip = (item: Json): Json => {
      if (Array.isArray(item)) return item.map(strip);
      if (!isObject(item)) return item;
      const kept = Object.entries(item).filter(([name]) => !tests.some(({ field }) => field(name)));
      return Object.fromEntries(kept.map(([name, inner = null]) => [name, strip(inner)]));
    };
    return tests.length === 0 ? value : strip(value);
  }
}

function pathTest(written: string): Test {
  const path = normalPath(written.replaceAll("\\", "/")).normalize("NFC");
  const matches = picomatch(path || ".", { dot: true, nonegate: true });
  return (candidate) => matches(candidate.normalize("NFC"));
}
