/** Remembers about the last `size` values used, in two generations, so that a hit costs one lookup. */
export class Memo<Key, Value> {
  readonly #size: number;
  #young = new Map<Key, Value>();
  #old = new Map<Key, Value>();

  constructor(size: number) {
    this.#size = size;
  }

  /** A value that `keep` refuses is made anew each time. */
  get(key: Key, make: () => Value, keep?: (value: Value) => boolean): Value {
    const young = this.#young.get(key);
    if (young !== undefined) return young;
    const value = this.#old.get(key) ?? make();
    if (keep && !keep(value)) return value;
    if (this.#young.size >= this.#size) [this.#old, this.#young] = [this.#young, new Map()];
    this.#young.set(key, value);
    return value;
  }
}
