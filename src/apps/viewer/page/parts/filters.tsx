import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Params } from "../../api/api.ts";
import { amend } from "../state/route.ts";

const TYPING_PAUSE_MS = 150;

export function Search({ params, label }: { params: Params; label: string }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number | undefined>(undefined);
  // The address lags behind the typing, so it sets the text only when something else has changed it.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = params.q ?? "";
  }, [params.q]);
  useEffect(() => () => clearTimeout(timer.current), []);
  return (
    <input
      ref={input}
      type="search"
      aria-label={label}
      placeholder={label}
      onKeyDown={(event) => {
        if (event.key !== "Enter" && event.key !== "Escape") return;
        event.preventDefault();
        clearTimeout(timer.current);
        amend({ q: event.currentTarget.value });
        event.currentTarget.blur();
      }}
      onInput={({ currentTarget: { value } }) => {
        clearTimeout(timer.current);
        timer.current = window.setTimeout(() => amend({ q: value }), TYPING_PAUSE_MS);
      }}
    />
  );
}

interface ChoiceProps {
  params: Params;
  name: string;
  label: string;
  /** Each is a value, or a value with its title. */
  options: readonly (string | readonly [string, string])[];
  /** The other terms that a new value makes void. */
  voids?(value: string): Params;
}

/** One term of the address. It is left out when there is nothing to choose between. */
export function Choice({ params, name, label, options, voids }: ChoiceProps): JSX.Element | null {
  const value = params[name] ?? "";
  const titles = new Map(options.map((option) => (typeof option === "string" ? [option, option] : option)));
  if (value && !titles.has(value)) titles.set(value, value);
  if (titles.size === 0) return null;
  return (
    <select
      aria-label={label}
      class={value && "chosen"}
      value={value}
      onChange={({ currentTarget }) => amend({ ...voids?.(currentTarget.value), [name]: currentTarget.value })}
    >
      <option value="">{label}</option>
      {[...titles].map(([option, title]) => (
        <option key={option} value={option}>
          {title}
        </option>
      ))}
    </select>
  );
}
