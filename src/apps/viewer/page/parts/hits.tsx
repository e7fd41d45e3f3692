import { type Context, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import { hitPattern } from "../../api/search.ts";

const MOST_MARKS = 500;

/** The words of the search that the page is showing. */
export const SearchWords: Context<readonly string[]> = createContext<readonly string[]>([]);

/** Where the first of those words is, or -1. */
export function useFirstHit(text: string): number {
  const words = useContext(SearchWords);
  return words.length === 0 ? -1 : text.search(hitPattern(words));
}

export function Marked({ text }: { text: string }): JSX.Element {
  const words = useContext(SearchWords);
  const parts = words.length === 0 ? [text] : text.split(hitPattern(words));
  const marked = parts
    .slice(0, 2 * MOST_MARKS)
    .map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part));
  return (
    <>
      {marked}
      {parts.slice(2 * MOST_MARKS).join("")}
    </>
  );
}
