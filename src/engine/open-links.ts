import type { Dial, Link } from "../mcp/transport/link.ts";

/** How long a connection may take to finish what it has in hand once its take ends. */
const GRACE_MS = 2000;

/** The connections of one take that have not closed yet. */
export class OpenLinks {
  readonly #links = new Set<Link>();
  #onEmpty: (() => void) | undefined;

  track(server: Dial): Dial {
    return (listener) => {
      const link = server({
        frame: (frame) => listener.frame(frame),
        congested: (congested) => listener.congested?.(congested),
        closed: (ending) => {
          this.#links.delete(link);
          if (this.#links.size === 0) this.#onEmpty?.();
          listener.closed(ending);
        },
      });
      this.#links.add(link);
      return link;
    };
  }

  async closeAll(): Promise<void> {
    if (this.#links.size === 0) return;
    const timer = setTimeout(() => {
      for (const link of this.#links) link.close();
    }, GRACE_MS);
    await new Promise<void>((resolve) => {
      this.#onEmpty = resolve;
      for (const link of this.#links) link.end();
    });
    clearTimeout(timer);
  }
}
