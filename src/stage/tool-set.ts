/** The tools that a take may see, written as `SERVER.TOOL`, or as `SERVER.*` for all of a server's. */
export class ToolSet {
  readonly #tools: ReadonlySet<string>;
  readonly #servers: ReadonlySet<string>;

  constructor(tools: readonly string[]) {
    this.#tools = new Set(tools);
    this.#servers = new Set(tools.map(serverIn));
  }

  has(id: string): boolean {
    return this.#tools.has(id) || this.#tools.has(`${serverIn(id)}.*`);
  }

  hasAnyOf(server: string): boolean {
    return this.#servers.has(server);
  }
}

/** A tool's name may hold a dot, and a server's may not. */
function serverIn(id: string): string {
  return id.split(".", 1)[0] ?? "";
}
