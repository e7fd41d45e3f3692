import { MAX_MESSAGE_BYTES } from "../../base/json/limits.ts";

export interface Limits {
  /** Of one message from a client. */
  maxBodyBytes: number;
  /** How long a session lasts with no connection open. */
  idleMs: number;
  /** Sessions and sockets on one route of one take. Each may hold a process. */
  maxSessions: number;
  /** How long a client may take to send one request. */
  stallMs: number;
  /** How long a stream stays silent before a comment is sent. */
  keepAliveMs: number;
}

export const DEFAULT_LIMITS: Limits = {
  maxBodyBytes: MAX_MESSAGE_BYTES,
  idleMs: 30 * 60_000,
  maxSessions: 64,
  stallMs: 120_000,
  keepAliveMs: 15_000,
};
