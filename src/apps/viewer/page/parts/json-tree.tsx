import { type Node, type ParseError, parseTree } from "jsonc-parser";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count, counted } from "../../../../eval/report/figures.ts";
import { Marked, useFirstHit } from "./hits.tsx";

const ITEMS_AT_ONCE = 100;
const CHARACTERS_AT_ONCE = 4000;

/** A place in a JSON text. It is shown from the text, so numbers keep their spelling and fields their order. */
export interface Written {
  text: string;
  node: Node;
}

/** Undefined for text that is not JSON, or nests too deeply to be read. */
export function writtenJson(text: string): Written | undefined {
  const errors: ParseError[] = [];
  try {
    const node = parseTree(text, errors, { disallowComments: true });
    return node && errors.length === 0 ? { text, node } : undefined;
  } catch {
    return undefined;
  }
}

export function entriesOf({ text, node }: Written): [name: string, value: Written][] {
  return (node.children ?? []).map((child, index) => {
    const [name, value = child] = child.type === "property" ? (child.children ?? []) : [];
    return [String(name?.value ?? index), { text, node: value }];
  });
}

interface Props {
  json: Written;
  name?: string;
  depth?: number;
  /** It stays shut even around a hit, since the same is shown elsewhere. */
  folded?: boolean;
}

/** A folded value draws nothing, so size and depth do not matter. */
export function JsonTree({ json, name, depth = 0, folded }: Props): JSX.Element {
  const { node } = json;
  const source = json.text.slice(node.offset, node.offset + node.length);
  const entries = entriesOf(json);
  const hit = useFirstHit(source);
  const hitEntry =
    hit < 0 ? 0 : entries.findIndex(([, item]) => item.node.offset + item.node.length > node.offset + hit);
  const [toggled, setOpen] = useState<boolean>();
  const open = toggled ?? (!folded && (hit >= 0 || depth === 0 || (depth < 3 && entries.length <= 12)));
  const [asked, setAsked] = useState(ITEMS_AT_ONCE);
  const shown = Math.max(asked, hitEntry + 1);
  const label = name !== undefined && (
    <span class="json-key">
      <Marked text={name} />:{" "}
    </span>
  );
  if (entries.length === 0) {
    return (
      <div class="json-leaf">
        {label}
        {node.type === "string" ? (
          <span class="json-string">
            "<LongText text={node.value} />"
          </span>
        ) : (
          <span class="json-scalar">
            <Marked text={source} />
          </span>
        )}
      </div>
    );
  }
  const size =
    node.type === "array" ? `[ ${counted(entries.length, "item")} ]` : `{ ${counted(entries.length, "field")} }`;
  return (
    <details class="json-node" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {label}
        <span class="muted">{size}</span>
      </summary>
      {open &&
        entries
          .slice(0, shown)
          .map(([key, item]) => <JsonTree key={item.node.offset} name={key} json={item} depth={depth + 1} />)}
      {open && entries.length > shown && (
        <button type="button" class="inline" onClick={() => setAsked(shown * 4)}>
          Show more of {count(entries.length)}
        </button>
      )}
    </details>
  );
}

export function LongText({ text }: { text: string }): JSX.Element {
  const [asked, setAsked] = useState(CHARACTERS_AT_ONCE);
  const shown = Math.max(asked, useFirstHit(text) + CHARACTERS_AT_ONCE / 4);
  return (
    <>
      <Marked text={text.slice(0, shown)} />
      {text.length > shown && (
        <button type="button" class="inline" onClick={() => setAsked(shown * 16)}>
          Show more of {count(text.length)} characters
        </button>
      )}
    </>
  );
}
