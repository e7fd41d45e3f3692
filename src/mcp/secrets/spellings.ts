/** A value as it stands, and as it looks inside a URL, JSON text or base64. Longest first. */
export function spellingsOf(value: string): string[] {
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  const url = encodeURIComponent(Buffer.from(value).toString());
  const strictUrl = url.replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  const spellings = [
    value,
    escaped(value),
    escaped(escaped(value)),
    escaped(value).replaceAll("/", "\\/"),
    escaped(value).replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
    url,
    strictUrl,
    strictUrl.replaceAll("%20", "+"),
    strictUrl.replaceAll("%2F", "/"),
    url.replace(/%[0-9A-F]{2}/g, (code) => code.toLowerCase()),
    // As a step in the target of a change.
    value.replace(/[%/#,]/g, encodeURIComponent),
    encodeURI(Buffer.from(value).toString()),
    ...base64Spellings(Buffer.from(value)),
  ];
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

/** Inside longer data a value can start at three offsets, and its first and last characters mix with its neighbours. */
function base64Spellings(bytes: Buffer): string[] {
  const cores = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString("base64")
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  return [bytes.toString("base64"), ...cores]
    .filter((spelling) => spelling.length >= 8)
    .flatMap((spelling) => [spelling, spelling.replaceAll("+", "-").replaceAll("/", "_")]);
}

/** What a URL's part stands for, provided that the part as written is among that value's spellings. */
export function percentDecoded(part: string): string {
  try {
    const value = decodeURIComponent(part);
    return value === part || spellingsOf(value).includes(part) ? value : part;
  } catch {
    return part;
  }
}
