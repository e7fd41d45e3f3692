import { type Entry, entryOf } from "./entry.ts";
import { type Listing, listings } from "./registry.ts";

export interface Search {
  registry: string;
  /** Each must occur in a server's name, title or description. */
  words: readonly string[];
  /** Whether servers that need credentials are wanted too. */
  credentials: boolean;
  limit: number;
}

export interface Found extends Entry {
  /** Its name in a config. */
  name: string;
  /** Its name in the registry. */
  id: string;
  version: string;
}

export interface Discovery {
  found: Found[];
  /** Listings that were left out, by cause. */
  skipped: Record<"unreadable" | "unpinned" | "credentials", number>;
  /** The limit ended the search. */
  more: boolean;
}

/** The registry's own search looks only at names, so the words are matched here. */
export async function discover({ registry, words, credentials, limit }: Search): Promise<Discovery> {
  const wanted = words.flatMap((word) => word.toLowerCase().split(/\s+/));
  const found: Found[] = [];
  const skipped = { unreadable: 0, unpinned: 0, credentials: 0 };
  for await (const listing of listings(registry, () => skipped.unreadable++)) {
    const text = [listing.name, listing.title, listing.description].join("\n").toLowerCase();
    if (!wanted.every((word) => text.includes(word))) continue;
    const entry = entryOf(listing);
    if (!entry) skipped.unpinned++;
    else if (entry.credentials && !credentials) skipped.credentials++;
    else if (found.length === limit) return { found, skipped, more: true };
    else found.push({ name: freeName(listing, found), id: listing.name, version: listing.version, ...entry });
  }
  return { found, skipped, more: false };
}

function freeName(listing: Listing, taken: readonly Found[]): string {
  const [namespace = "", own = ""] = listing.name.toLowerCase().split("/");
  const plain = (text: string): string => text.replace(/[^a-z\d]+/g, "-").replace(/^-|-$/g, "");
  const telling = plain(own).replace(/(?:^|-)(?:mcp|server)(?=-|$)/g, "");
  const stem = plain(telling) || plain(namespace.split(".").at(-1) ?? "") || "server";
  let name = stem;
  for (let number = 2; taken.some((other) => other.name === name); number++) name = `${stem}-${number}`;
  return name;
}
