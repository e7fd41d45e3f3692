export const MAX_MESSAGE_BYTES: number = 256 * 1024 * 1024;
export const MAX_DEPTH: number = 512;
