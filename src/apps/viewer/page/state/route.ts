import type { Params } from "../../api/api.ts";

/** The address after `#`, such as `#/tasks?verdict=fail`. It works alike when served and in a file. */
export interface Route {
  view: string;
  params: Params;
}

export function currentRoute(): Route {
  const [, view = "", query = ""] = /^#\/([^?]*)(.*)$/.exec(location.hash) ?? [];
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

export function queryOf(params: Params): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return given.length === 0 ? "" : `?${new URLSearchParams(given)}`;
}

export function href(view: string, params: Params = {}): string {
  return `#/${view}${queryOf(params)}`;
}

/** The present address with some terms changed. */
export function hrefWith(changes: Params): string {
  const { view, params } = currentRoute();
  return href(view, { ...params, ...changes });
}

export function go(address: string): void {
  location.hash = address;
}

/** Changes the present view without a step in the history, so that Back leaves it. */
export function amend(changes: Params): void {
  location.replace(hrefWith(changes));
}
