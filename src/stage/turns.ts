import { RepriseError } from "../base/reprise-error.ts";

/** Lets one holder in at a time, in the order of asking. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  /** Resolves to the function that ends the turn. Rejects if `stopping` aborts first. */
  async take(stopping: AbortSignal): Promise<() => void> {
    const earlier = this.#last;
    let end = (): void => {};
    const own = new Promise<void>((resolve) => {
      end = resolve;
    });
    this.#last = earlier.then(() => own);
    await new Promise<void>((resolve) => {
      const go = (): void => {
        stopping.removeEventListener("abort", go);
        resolve();
      };
      stopping.addEventListener("abort", go);
      void earlier.then(go);
    });
    if (!stopping.aborted) return end;
    end();
    throw new RepriseError("stage-closed", "Reprise is stopping, and opens no more takes.");
  }
}
