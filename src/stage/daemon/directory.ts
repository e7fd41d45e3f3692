import { asArray, asObject, asString, type JsonObject, tryParseJson } from "../../base/json/json.ts";
import { textAt } from "../../base/json/scan.ts";

const MAX_REMEMBERED = 100_000;

/** Which server each resource and task belongs to, as far as their answers have shown. */
export class Directory {
  readonly #owners = new Map<string, string>();
  /** By the fixed start of each URI template. */
  readonly #templates = new Map<string, string>();

  learnList(server: string, result: JsonObject): void {
    for (const { uri } of asArray(result.resources).map(asObject)) this.#remember(`resource ${uri}`, server);
    for (const { uriTemplate } of asArray(result.resourceTemplates).map(asObject)) {
      const [start = ""] = String(uriTemplate).split("{", 1);
      if (!this.#templates.has(start)) this.#templates.set(start, server);
    }
  }

  /** A call's answer may start a task or link to resources. */
  learnAnswer(server: string, bytes: Buffer): void {
    if (bytes.includes('"taskId"')) {
      const task = textAt(bytes, ["result", "task", "taskId"]) ?? textAt(bytes, ["result", "taskId"]);
      if (task) this.#remember(`task ${tryParseJson(task)}`, server);
    }
    if (!bytes.includes('"resource_link"')) return;
    const content = asArray(tryParseJson(textAt(bytes, ["result", "content"]) ?? "[]")).map(asObject);
    for (const { uri } of content) if (asString(uri)) this.#remember(`resource ${uri}`, server);
  }

  ofResource(uri: string): string | undefined {
    const starts = [...this.#templates.keys()].filter((start) => uri.startsWith(start));
    const [longest] = starts.sort((a, b) => b.length - a.length);
    return this.#owners.get(`resource ${uri}`) ?? (longest === undefined ? undefined : this.#templates.get(longest));
  }

  ofTask(id: string): string | undefined {
    return this.#owners.get(`task ${id}`);
  }

  #remember(what: string, server: string): void {
    if (!this.#owners.has(what)) this.#owners.set(what, server);
    if (this.#owners.size > MAX_REMEMBERED) this.#owners.delete(this.#owners.keys().next().value ?? "");
  }
}
