import picomatch from "picomatch";

export const TARGET_KINDS = /^(?:file|row|table|git|record):/;

/**
 * A test for the targets of changes. `*` stands for any text within one step of the path, and `**` for any number of
 * steps. All else stands for itself, since brackets and braces are common in file names.
 */
export function targetPattern(pattern: string): (target: string) => boolean {
  const matches = picomatch(spelled(pattern));
  return (target) => matches(spelled(target).replaceAll("*", "%2a%"), false) || target === pattern;
}

/** Leaves no character but `*` and `/` that a glob gives a meaning to. */
function spelled(text: string): string {
  const path = text.normalize("NFC").replace(":", "/");
  return path.replace(/[^\w/*-]/g, (character) => `%${character.charCodeAt(0).toString(16)}%`);
}
