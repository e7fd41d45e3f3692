import { looksMadeUp } from "./randomness.ts";

/** Base64 may start with a slash too, but not with a folder's name. */
const PATH = /^(?:(?:\.{1,2}|~|[A-Za-z]:|\$\w+|%\w+%)[\\/]|\/\.?[A-Za-z][a-z_-]*\d*(?:\/|$))[^+=]*$/;
const FILE = /^[\w./\\ -]+\.(?:json|ya?ml|toml|pem|key|crt|p8|p12|pfx|jks|txt|env|pickle)$/;
const IN_FOLDER = /^(?:[\w.-]+\/)+[a-z_-]+\.[a-z]{2,6}$/;

/** Whether it starts as a path does. */
export function isRooted(value: string): boolean {
  return PATH.test(value);
}

/** Whether it is a path, or the name of a kind of file that holds keys. */
export function isPath(value: string): boolean {
  return PATH.test(value) || FILE.test(value) || (IN_FOLDER.test(value) && !looksMadeUp(value));
}
