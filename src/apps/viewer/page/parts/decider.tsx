import type { JSX } from "preact";
import { useKeys } from "../state/hooks.ts";

interface Props<Value> {
  options: { value: Value; text: string; key: string; title?: string }[];
  chosen: Value | null | undefined;
  /** Without a value, the choice is taken back. */
  choose(value?: Value): void;
}

/** Buttons with a key each, for a label or a decision. A second click, or `u`, takes it back. */
export function Decider<Value extends string>({ options, chosen, choose }: Props<Value>): JSX.Element {
  useKeys({ ...Object.fromEntries(options.map(({ key, value }) => [key, () => choose(value)])), u: () => choose() });
  return (
    <span class="buttons">
      {options.map(({ value, text, key, title }) => (
        <button
          key={key}
          type="button"
          title={title}
          aria-pressed={chosen === value}
          onClick={() => choose(chosen === value ? undefined : value)}
        >
          {text} <kbd>{key}</kbd>
        </button>
      ))}
    </span>
  );
}
