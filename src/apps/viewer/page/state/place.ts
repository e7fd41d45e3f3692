import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { recall, remember } from "./memory.ts";
import { href, type Route } from "./route.ts";

const BUSY = '.loading, .waiting, [aria-busy="true"]';

/** Gives an element its scroll position and its focused row back, once it shows an address that it has shown before. */
export function usePlace({ view, params }: Route): RefObject<HTMLElement> {
  const main = useRef<HTMLElement>(null);
  const address = href(view, { ...params, call: undefined });
  useLayoutEffect(() => {
    const element = main.current;
    if (!element) return undefined;
    const listening = new AbortController();
    const restore = (): void => {
      if (element.querySelector(BUSY)) return;
      changes.disconnect();
      element.scrollTop = Number(recall(`scroll ${address}`) ?? 0);
      const focused = recall(`focus ${address}`);
      const rows = [...element.querySelectorAll<HTMLElement>("[data-step]")];
      if (document.activeElement?.matches("body, header *"))
        rows.find((row) => row.getAttribute("href") === focused)?.focus({ preventScroll: true });
      element.addEventListener("scroll", () => remember(`scroll ${address}`, `${element.scrollTop}`), listening);
    };
    const noteFocus = ({ target }: Event): void => {
      const row =
        (target as Element).closest(".row")?.querySelector("[data-step]") ?? (target as Element).closest("[data-step]");
      if (row) remember(`focus ${address}`, row.getAttribute("href") ?? "");
    };
    const changes = new MutationObserver(restore);
    changes.observe(element, { subtree: true, childList: true, attributeFilter: ["aria-busy", "class"] });
    element.addEventListener("focusin", noteFocus, listening);
    restore();
    return () => {
      changes.disconnect();
      listening.abort();
    };
  }, [address]);
  return main;
}
