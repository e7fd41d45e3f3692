/** What should outlast Back and a reload. A page in a sandboxed frame is refused storage, and then it lasts until a reload. */
const kept = new Map<string, string>();

type Store = "sessionStorage" | "localStorage";

export function recall(key: string, storage: Store = "sessionStorage"): string | undefined {
  try {
    return kept.get(key) ?? window[storage].getItem(`reprise ${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: string, storage: Store = "sessionStorage"): void {
  kept.set(key, value);
  try {
    window[storage].setItem(`reprise ${key}`, value);
  } catch {
    // The copy in `kept` is enough for this visit.
  }
}
