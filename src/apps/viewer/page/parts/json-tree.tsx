import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { isObject, type Json, stringifyJson } from "../../../../base/json/json.ts";
import { count, counted } from "../../../../eval/report/figures.ts";

const ITEMS_AT_ONCE = 100;
const CHARACTERS_AT_ONCE = 4000;

/** A folded value costs nothing, so size and depth do not matter. */
export function JsonTree({ value, name, depth = 0 }: { value: Json; name?: string; depth?: number }): JSX.Element {
  const entries = Array.isArray(value) || isObject(value) ? Object.entries(value) : [];
  const [open, setOpen] = useState(depth === 0 || (depth < 3 && entries.length <= 12));
  const [shown, setShown] = useState(ITEMS_AT_ONCE);
  const label = name !== undefined && <span class="json-key">{name}: </span>;
  if (entries.length === 0) {
    return (
      <div class="json-leaf">
        {label}
        {typeof value === "string" ? (
          <span class="json-string">
            "<LongText text={value} />"
          </span>
        ) : (
          <span class="json-scalar">{stringifyJson(value)}</span>
        )}
      </div>
    );
  }
  const size = Array.isArray(value)
    ? `[ ${counted(entries.length, "item")} ]`
    : `{ ${counted(entries.length, "field")} }`;
  return (
    <details class="json-node" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {label}
        <span class="muted">{size}</span>
      </summary>
      {open &&
        entries
          .slice(0, shown)
          .map(([key, item]) => <JsonTree key={key} name={key} value={item ?? null} depth={depth + 1} />)}
      {open && entries.length > shown && (
        <button type="button" class="inline" onClick={() => setShown(shown * 4)}>
          Show more of {count(entries.length)}
        </button>
      )}
    </details>
  );
}

export function LongText({ text }: { text: string }): JSX.Element {
  const [shown, setShown] = useState(CHARACTERS_AT_ONCE);
  return (
    <>
      {text.slice(0, shown)}
      {text.length > shown && (
        <button type="button" class="inline" onClick={() => setShown(shown * 16)}>
          Show more of {count(text.length)} characters
        </button>
      )}
    </>
  );
}
