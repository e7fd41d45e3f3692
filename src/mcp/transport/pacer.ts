import type { Frame } from "./link.ts";

const SETTLE_MS = 20;

/** Passes frames on in order, leaving the gap that `Frame.settle` asks for. */
export class Pacer {
  readonly #write: (frame: Frame) => void;
  #held: (() => void)[] | undefined;

  constructor(write: (frame: Frame) => void) {
    this.#write = write;
  }

  write(frame: Frame): void {
    if (this.#held) {
      this.#held.push(() => this.write(frame));
      return;
    }
    this.#write(frame);
    if (!frame.settle) return;
    const held: (() => void)[] = [];
    this.#held = held;
    setTimeout(() => {
      this.#held = undefined;
      for (const action of held) action();
    }, SETTLE_MS);
  }

  /** Acts once all that came before has been passed on. */
  after(action: () => void): void {
    if (this.#held) this.#held.push(() => this.after(action));
    else action();
  }
}
