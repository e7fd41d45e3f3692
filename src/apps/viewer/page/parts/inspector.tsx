import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { asArray, asObject, asString, type Json, tryParseJson } from "../../../../base/json/json.ts";
import { count } from "../../../../eval/report/figures.ts";
import type { CallRow, DiffLine, Excerpt, ExchangeView, Params } from "../../api/api.ts";
import { useAnswer, useSession } from "../state/hooks.ts";
import { amend, hrefWith } from "../state/route.ts";
import { JsonTree, LongText } from "./json-tree.tsx";
import { CallName, SERVED_MEANING, ServedBadge } from "./marks.tsx";
import { Loaded } from "./states.tsx";

/** SVG is left out: it is a document, and is shown as data like any other. */
const PICTURE = /^image\/(?:png|jpeg|gif|webp|avif|bmp)$/;
const DIFF_SIGNS: Record<DiffLine["side"], string> = { recorded: "−", asked: "+", both: " " };
const NARROW = "(max-width: 900px)";

/** A link that shows a call in the inspector. Choosing one is no step in the history. */
export function choosing(call: string): { href: string; onClick(event: MouseEvent): void } {
  return {
    href: hrefWith({ call }),
    onClick(event) {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      amend({ call });
      if (matchMedia(NARROW).matches) setTimeout(() => document.querySelector(".inspector")?.scrollIntoView());
    },
  };
}

interface Props {
  call: Pick<CallRow, "cassette" | "id" | "answer">;
  /** Says whose call it is, where that could be mistaken. */
  caption?: string;
}

export function Inspector({ call, caption }: Props): JSX.Element {
  const key = `${call.cassette} ${call.id}`;
  const [whole, setWhole] = useState<string>();
  const params: Params = { cassette: call.cassette, id: `${call.id}`, answer: call.answer?.toString() };
  const asked = useAnswer("exchange", { ...params, whole: whole === key ? "1" : undefined });
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.scrollTo(0, 0), [key]);
  return (
    <aside ref={panel} class="card inspector" aria-label="Call" aria-busy={asked.stale}>
      {caption && <h3 class="whose">{caption}</h3>}
      <Loaded asked={asked}>
        {(exchange) => <Exchange key={exchange.call.id} exchange={exchange} loadWhole={() => setWhole(key)} />}
      </Loaded>
    </aside>
  );
}

function Exchange({ exchange, loadWhole }: { exchange: ExchangeView; loadWhole(): void }): JSX.Element {
  const { call, why, nearest, cures, answer } = exchange;
  return (
    <>
      <div class="card-head">
        <h2>
          <CallName call={call} />
        </h2>
        <ServedBadge served={call.served} />
      </div>
      <p class="muted small">
        Take {call.take}
        {call.milliseconds !== undefined && ` · ${count(call.milliseconds)} ms`}
      </p>
      <p>
        {SERVED_MEANING[call.served][1]} {why}
      </p>
      {nearest && (
        <>
          <h3>Nearest recording, in take {nearest.take}</h3>
          <pre class="diff">
            {nearest.diff.map(({ side, text }, index) => (
              <div key={index} class={side}>
                {DIFF_SIGNS[side]} {text}
              </div>
            ))}
          </pre>
          <p class="muted small">
            {nearest.diff.some(({ side }) => side !== "both") ? "− recorded, + asked" : "Its arguments are the same."}
          </p>
        </>
      )}
      {cures.length > 0 && <h3>Cure</h3>}
      {cures.map((cure) => (
        <Cure key={cure} text={cure} />
      ))}
      <h3>Arguments</h3>
      <Body excerpt={exchange.arguments} loadWhole={loadWhole} show={(value) => <Tree value={value} />} />
      {answer && <h3>{call.refused ? "Answer: an error" : "Answer"}</h3>}
      {answer && <Body excerpt={answer} loadWhole={loadWhole} show={(message) => <Answer message={message} />} />}
    </>
  );
}

function Cure({ text }: { text: string }): JSX.Element {
  const [copied, setCopied] = useState(false);
  if (!text.startsWith("reprise ")) return <p class="small">{text}</p>;
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => setCopied(true),
      () => setCopied(false),
    );
  return (
    <div class="cure">
      <code>{text}</code>
      <button type="button" onClick={copy}>
        {copied ? "Copied" : "Copy"}
      </button>
    </div>
  );
}

function Body(props: { excerpt: Excerpt; loadWhole(): void; show(value: Json): JSX.Element }): JSX.Element {
  const { text, size } = props.excerpt;
  const { server } = useSession().backend;
  const value = text.length < size ? undefined : tryParseJson(text);
  if (value !== undefined) return props.show(value);
  return (
    <>
      <pre class="block">
        <LongText text={text} />
      </pre>
      {text.length < size && server && (
        <button type="button" onClick={props.loadWhole}>
          Load all {count(size)} characters
        </button>
      )}
      {text.length < size && !server && (
        <p class="muted small">This file leaves out the rest of {count(size)} characters.</p>
      )}
    </>
  );
}

function Tree({ value }: { value: Json }): JSX.Element {
  return (
    <div class="block">
      <JsonTree value={value} />
    </div>
  );
}

function Answer({ message }: { message: Json }): JSX.Element {
  const { result, error } = asObject(message);
  const { content, contents } = asObject(result);
  const blocks = asArray(content ?? contents);
  if (blocks.length === 0) return <Tree value={error ?? result ?? message} />;
  return (
    <>
      {blocks.slice(0, 50).map((block, index) => (
        <Block key={index} block={block} />
      ))}
      <div class="block">
        <JsonTree name="whole result" value={result ?? null} depth={3} />
      </div>
    </>
  );
}

function Block({ block }: { block: Json }): JSX.Element {
  const { text, data, blob, mimeType } = asObject(asObject(block).resource ?? block);
  const picture = asString(data ?? blob);
  if (picture && PICTURE.test(asString(mimeType) ?? "") && !/[^\w+/=\s]/.test(picture)) {
    return <img class="picture" alt="From the answer" src={`data:${mimeType};base64,${picture}`} />;
  }
  if (typeof text !== "string") return <Tree value={block} />;
  const parsed = /^\s*[[{]/.test(text) ? tryParseJson(text) : undefined;
  if (parsed !== undefined) return <Tree value={parsed} />;
  return (
    <pre class="block">
      <LongText text={text} />
    </pre>
  );
}
