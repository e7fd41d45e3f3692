import { posix } from "node:path";
import { normalPath } from "../mcp/tools/arguments.ts";
import { WORKDIR } from "../mcp/wire/workdir.ts";
import { isAbsolutePath } from "./leads.ts";

type Style = "absolute" | "relative" | "dotted";

/** Which paths may be followed, and how to write them: as the recorded agents did, since a key holds the spelling. */
export class PathSpelling {
  readonly #styles = new Set<Style>();
  /** Outside a sandbox, the folders that agents used or that a server offers. Nothing above them is read. */
  readonly #roots = new Set<string>();
  readonly #sandboxed: boolean;

  constructor(used: readonly string[], { sandboxed, everyWay }: { sandboxed: boolean; everyWay: boolean }) {
    this.#sandboxed = sandboxed;
    for (const path of used) {
      if (path.startsWith(WORKDIR)) this.#styles.add("absolute");
      else if (!isAbsolutePath(path)) this.#styles.add(path.startsWith("./") ? "dotted" : "relative");
      else this.allow(/\.\w+$/.test(path) ? posix.dirname(path) : path);
    }
    if (sandboxed && (everyWay || this.#styles.size === 0)) this.#styles.add("absolute");
    if (sandboxed && everyWay) this.#styles.add("relative");
  }

  allow(folder: string): void {
    if (!this.#sandboxed) this.#roots.add(normalPath(folder));
  }

  /** None for a path that leads out of bounds. */
  spellings(path: string): string[] {
    const normal = normalPath(path);
    if (/(?:^|[\\/])\.\.(?:[\\/]|$)|^~|:\/\//.test(path) || normal === "") return [];
    // A user's hidden files hold their keys. In a sandbox they are the suite's, but a repository's insides are endless.
    const hidden = this.#sandboxed ? /(?:^|\/)\.git\// : /(?:^|\/)\.[^/]/;
    if (isAbsolutePath(normal)) {
      const within = (root: string): boolean => normal === root || normal.startsWith(root.replace(/\/?$/, "/"));
      return [...this.#roots].some((root) => within(root) && !hidden.test(normal.slice(root.length))) ? [normal] : [];
    }
    if (hidden.test(normal)) return [];
    return [...this.#styles].map((style) => {
      if (style === "absolute") return normal === "." ? WORKDIR : `${WORKDIR}/${normal}`;
      return style === "dotted" && normal !== "." ? `./${normal}` : normal;
    });
  }
}

export function parentOf(path: string): string | undefined {
  const normal = normalPath(path);
  return posix.dirname(normal) === normal ? undefined : posix.dirname(normal);
}
