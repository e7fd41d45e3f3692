import type { JSX } from "preact";
import { useKeys } from "../state/hooks.ts";

interface Props<Value> {
  options: { value: Value; text: string; key: string; title?: string }[];
  chosen: Value | null | undefined;
  /** Without a value, the choice is taken back. */
  choose(value?: Value): void;
  /** What `u` does, if not that. */
  undo?(): void;
}

/**
 * Buttons with a key each, for a label or a decision. A later click, or `u`, takes it back.
 * One gesture makes one choice: a double click or a key that is held counts once, and a button does not keep the focus.
 */
export function Decider<Value extends string>({ options, chosen, choose, undo = choose }: Props<Value>): JSX.Element {
  const once = (action: () => void) => (event: KeyboardEvent) => event.repeat || action();
  useKeys({
    ...Object.fromEntries(options.map(({ key, value }) => [key, once(() => choose(value))])),
    u: once(() => undo()),
  });
  return (
    <span class="buttons">
      {options.map(({ value, text, key, title }) => (
        <button
          key={key}
          type="button"
          title={title}
          aria-pressed={chosen === value}
          onClick={({ detail, currentTarget }) => {
            currentTarget.blur();
            if (detail <= 1) choose(chosen === value ? undefined : value);
          }}
        >
          {text} <kbd>{key}</kbd>
        </button>
      ))}
    </span>
  );
}
