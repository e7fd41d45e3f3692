import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { count } from "../../../../eval/report/figures.ts";
import type { Excerpt } from "../../api/api.ts";
import { pictureOf } from "../../api/picture.ts";
import { useSession } from "../state/hooks.ts";
import { useFirstHit } from "./hits.tsx";
import { entriesOf, JsonTree, LongText, type Written, writtenJson } from "./json-tree.tsx";

const BLOCKS_AT_ONCE = 50;

interface Props {
  excerpt: Excerpt;
  /** It is a whole JSON-RPC answer, not a call's arguments. */
  isAnswer?: boolean;
  pictures?: string[];
  loadWhole(): void;
}

export function MessageBody({ excerpt: { text, size }, isAnswer, pictures = [], loadWhole }: Props): JSX.Element {
  const { server } = useSession().backend;
  const json = useMemo(() => (text.length < size ? undefined : writtenJson(text)), [text, size]);
  if (json) return isAnswer ? <Answer message={json} /> : <Tree json={json} />;
  return (
    <>
      {pictures.map((picture, index) => (
        <Picture key={index} url={picture} />
      ))}
      {text && <Text text={text} />}
      {text.length < size && server && (
        <button type="button" onClick={loadWhole}>
          Load all {count(size)} characters
        </button>
      )}
      {text.length < size && !server && (
        <p class="muted small">This file leaves out the rest of {count(size)} characters.</p>
      )}
    </>
  );
}

function fieldsOf(json: Written | undefined): Record<string, Written | undefined> {
  return Object.fromEntries(json ? entriesOf(json) : []);
}

function Answer({ message }: { message: Written }): JSX.Element {
  const { result, error } = fieldsOf(message);
  const { content, contents, structuredContent } = fieldsOf(result);
  const list = content ?? contents;
  const blocks = list?.node.type === "array" ? entriesOf(list).map(([, block]) => block) : [];
  const hit = useFirstHit(message.text);
  const [asked, setAsked] = useState(BLOCKS_AT_ONCE);
  const shown = Math.max(asked, blocks.findLastIndex(({ node }) => node.offset <= hit) + 1);
  if (!result || blocks.length === 0) return <Tree json={error ?? result ?? message} />;
  const onlyThere = structuredContent && hit >= structuredContent.node.offset;
  return (
    <>
      {blocks.slice(0, shown).map((block, index) => (
        <Block key={index} block={block} />
      ))}
      {blocks.length > shown && (
        <button type="button" onClick={() => setAsked(shown * 4)}>
          Show more: these are {count(shown)} of {count(blocks.length)} blocks
        </button>
      )}
      <div class="block">
        <JsonTree name="whole result" json={result} depth={3} folded={!onlyThere} />
      </div>
    </>
  );
}

function Block({ block }: { block: Written }): JSX.Element {
  const { text, data, blob, mimeType } = fieldsOf(fieldsOf(block).resource ?? block);
  const said: unknown = text?.node.value;
  const json = useMemo(
    () => (typeof said === "string" && /^\s*[[{]/.test(said) ? writtenJson(said) : undefined),
    [said],
  );
  const picture = pictureOf(mimeType?.node.value, (data ?? blob)?.node.value);
  if (picture) return <Picture url={picture} />;
  return typeof said === "string" && !json ? <Text text={said} /> : <Tree json={json ?? block} />;
}

function Picture({ url }: { url: string }): JSX.Element {
  return <img class="picture" alt="From the answer" src={url} />;
}

function Text({ text }: { text: string }): JSX.Element {
  return (
    <pre class="block">
      <LongText text={text} />
    </pre>
  );
}

function Tree({ json }: { json: Written }): JSX.Element {
  return (
    <div class="block">
      <JsonTree json={json} />
    </div>
  );
}
