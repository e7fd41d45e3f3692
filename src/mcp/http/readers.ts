import type { Readable } from "node:stream";

/** The responses that one link is reading, which all wait while its client is behind. */
export class Readers {
  readonly #streams = new Set<Readable>();
  #paused = false;

  add(stream: Readable): Readable {
    this.#streams.add(stream);
    stream.on("close", () => this.#streams.delete(stream));
    return this.#paused ? stream.pause() : stream;
  }

  pause(paused: boolean): void {
    this.#paused = paused;
    for (const stream of this.#streams) paused ? stream.pause() : stream.resume();
  }
}
