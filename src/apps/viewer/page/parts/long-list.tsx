import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Answers, PAGE_SIZE, type Params } from "../../api/api.ts";
import { useAnswer } from "../state/hooks.ts";
import { recall, remember } from "../state/memory.ts";
import { queryOf } from "../state/route.ts";
import { Loaded } from "./states.tsx";

type Listed = "grid" | "takes" | "calls" | "reviews";

interface Props<Name extends Listed> {
  question: Name;
  params: Params;
  rowHeight: number;
  /** Stands above the scrolling rows. */
  caption?(page: Answers[Name]): ComponentChildren;
  head?(page: Answers[Name]): ComponentChildren;
  row(row: Answers[Name]["rows"][number], page: Answers[Name]): ComponentChildren;
  empty: JSX.Element;
}

const SPARE_ROWS = 12;
/** Browsers cap an element's height. Beyond this, a pixel of scrolling stands for more than a pixel of rows. */
const MAX_HEIGHT = 8_000_000;

/** A list of any length. Only the rows in sight are drawn, and only the page around them is fetched. */
export function LongList<Name extends Listed>(props: Props<Name>): JSX.Element {
  const { question, params, rowHeight } = props;
  const key = `list ${question}${queryOf(params)}`;
  const scroller = useRef<HTMLDivElement>(null);
  const [, redraw] = useState(0);
  const total = useRef(0);
  const top = Number(recall(key) ?? 0);
  const height = Math.min(MAX_HEIGHT, total.current * rowHeight);
  const stretch = height < MAX_HEIGHT ? 1 : (total.current * rowHeight - innerHeight / 2) / (height - innerHeight);
  const first = Math.max(0, Math.floor((top * stretch) / rowHeight) - SPARE_ROWS);
  // Pages overlap, so that the next one has arrived before its rows come into sight.
  const stride = PAGE_SIZE / 4;
  const offset = Math.max(0, (Math.floor(first / stride) - 1) * stride);
  const asked = useAnswer(question, { ...params, offset: `${offset}` });
  const loadedOffset = useRef(0);
  if (!asked.stale) loadedOffset.current = offset;
  total.current = asked.answer?.total ?? 0;
  // Preact skips an element that it has seen, so scrolling draws only the rows that come into sight.
  const drawn = useMemo(() => new Map<number, ComponentChildren>(), [props, asked.answer]);
  useLayoutEffect(() => {
    if (scroller.current) scroller.current.scrollTop = top;
  }, [key, total.current > 0, asked.stale]);

  return (
    <Loaded asked={asked}>
      {(page) => {
        const shown = Math.min(page.total - first, Math.ceil(innerHeight / rowHeight) + 2 * SPARE_ROWS);
        const indexes = Array.from({ length: Math.max(0, shown) }, (_, index) => first + index);
        return (
          <>
            {props.caption && <div class="caption">{props.caption(page)}</div>}
            {page.total === 0 ? (
              props.empty
            ) : (
              <div
                ref={scroller}
                class={`long-list ${question}`}
                aria-busy={asked.stale}
                onScroll={({ currentTarget: { scrollTop } }) => {
                  remember(key, `${scrollTop}`);
                  redraw(scrollTop);
                }}
              >
                {props.head && <div class="row head">{props.head(page)}</div>}
                <div class="rows" style={{ height: `${Math.min(MAX_HEIGHT, page.total * rowHeight)}px` }}>
                  {indexes.map((index) => {
                    const row = page.rows[index - loadedOffset.current];
                    const place = { top: `${index * rowHeight - top * (stretch - 1)}px`, height: `${rowHeight}px` };
                    if (row && !drawn.has(index)) drawn.set(index, props.row(row, page));
                    return (
                      <div key={index} class={row ? "row" : "row waiting"} style={place}>
                        {drawn.get(index)}
                      </div>
                    );
                  })}
                </div>
              </div>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
