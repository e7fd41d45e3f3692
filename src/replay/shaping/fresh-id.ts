const HEX = "0123456789abcdef";
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** An id keeps its prefix and the marks that end it. What is drawn anew is its last run, or its last characters if that is short. */
function startOfDrawn(like: string): number {
  const run = /[\p{L}\p{N}]{1,256}(?=[^\p{L}\p{N}]{0,3}$)/u.exec(like);
  return run && run[0].length >= 3 ? run.index : Math.max(0, like.length - 8);
}

/** The `turn`th id of the same form as one that a server made. It depends on nothing else, so every run gets the same. */
export function freshId(like: string, turn: number): string {
  const isHex = UUID.test(like) || (/^[0-9a-f]{7,}$/i.test(like) && /\D/.test(like));
  const [, stem = "", counter] = isHex ? [] : (/^(|.*[^\p{L}\p{N}]|\p{L}+)(\d+)$/u.exec(like) ?? []);
  if (counter !== undefined) return stem + String(BigInt(counter) + BigInt(turn)).padStart(counter.length, "0");
  const start = isHex ? 0 : startOfDrawn(like);
  const mix = (state: number, code: number): number => Math.imul(state ^ (state >>> 15) ^ code, 0x85ebca6b) >>> 0;
  let state = [...Buffer.from(like)].reduce(mix, turn);
  const characters = [...like].map((character, at) => {
    state = mix(state, at + turn);
    // A UUID states its version and variant.
    if (at < start || (UUID.test(like) && (at === 14 || at === 19)) || !/[a-z\d]/i.test(character)) return character;
    const alphabet = isHex ? HEX : /\d/.test(character) ? HEX.slice(0, 10) : "abcdefghijklmnopqrstuvwxyz";
    const drawn = alphabet[(state >>> 16) % alphabet.length] ?? character;
    return /[A-Z]/.test(isHex ? like : character) ? drawn.toUpperCase() : drawn;
  });
  return characters.join("");
}
