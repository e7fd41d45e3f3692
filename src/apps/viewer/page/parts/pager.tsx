import type { JSX } from "preact";
import { useKeys } from "../state/hooks.ts";
import { go } from "../state/route.ts";

export function Pager({ previous, next }: { previous?: string; next?: string }): JSX.Element {
  const [back, forward] = [() => previous && go(previous), () => next && go(next)];
  useKeys({ p: back, n: forward });
  return (
    <span class="buttons">
      <button type="button" disabled={!previous} onClick={back} aria-label="Previous">
        ‹ <kbd>p</kbd>
      </button>
      <button type="button" disabled={!next} onClick={forward} aria-label="Next">
        <kbd>n</kbd> ›
      </button>
    </span>
  );
}
