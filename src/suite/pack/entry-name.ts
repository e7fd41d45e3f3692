/** In an unpacked folder, this file says that a stranger wrote the suite. Nothing marks a suite as trusted. */
export const UNTRUSTED_MARK = "UNTRUSTED.txt";

const MAX_NAME_BYTES = 1024;
const UNSAFE_ON_WINDOWS = /[<>:"|?*]|[. ]$|~\d|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

/** A name as a file system that ignores case, normal forms and invisible characters sees it. */
function foldName(name: string): string {
  return name
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .toLowerCase();
}

export function isCassetteName(name: string): boolean {
  return foldName(name).endsWith(".cassette");
}

/** SQLite would read such a file together with the cassette beside it. */
export function isJournalName(name: string): boolean {
  return /\.cassette-(?:wal|shm|journal)$/.test(foldName(name));
}

/** Why a pack may not hold an entry of this name, if it may not. */
export function problemWithName(name: string, platform: string = process.platform): string | undefined {
  const steps = name.split("/");
  if (/^[a-z]:|\\/i.test(name) || steps.some((step) => /^\.{0,2}$/.test(foldName(step)))) {
    return "is not a plain relative name";
  }
  if (/[\p{Cc}\p{Cs}]/u.test(name)) return "holds a control character";
  if (Buffer.byteLength(name) > MAX_NAME_BYTES || steps.some((step) => Buffer.byteLength(step) > 255)) {
    return "is too long";
  }
  if (platform === "win32" && steps.some((step) => UNSAFE_ON_WINDOWS.test(step))) return "cannot be used on Windows";
  const top = foldName(steps[0] ?? "");
  // Shells, editors and agents obey files such as .git/config and .envrc when someone merely enters the folder.
  if (top.startsWith(".")) return "is a hidden file at the top of the suite";
  if (top === foldName(UNTRUSTED_MARK) || steps.some(isJournalName)) return "is reserved";
  return undefined;
}
