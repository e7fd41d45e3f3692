import { type Dial, envelopeOf, type Frame } from "../transport/link.ts";
import { EVENT_STREAM, JSON_TYPE, withoutBom } from "./body.ts";
import { Duplex } from "./duplex.ts";
import { type HttpRefusal, readRefusal, succeeded } from "./http-refusal.ts";
import { Readers } from "./readers.ts";
import { decoded, type Remote } from "./remote.ts";
import { isEventStream, ResumableRequest } from "./resumable-request.ts";
import { SseReader } from "./sse-reader.ts";

/** A server of the 2024 HTTP+SSE transport. `earlier` is how it refused a POST, if that is why this is tried. */
export function dialSse(remote: Remote, earlier?: HttpRefusal): Dial {
  return (listener) => {
    const at = `at ${remote.url.origin}`;
    const readers = new Readers();
    const stream = new ResumableRequest(remote, readers);
    const resumables = new Set([stream]);
    const link = new Duplex(listener, () => {
      for (const resumable of resumables) resumable.abort();
    });
    let endpoint: URL | undefined;
    let turn: Promise<unknown> = Promise.resolve();

    const post = async (frame: Frame): Promise<void> => {
      if (link.closed) return;
      const resumable = new ResumableRequest(remote, readers);
      resumables.add(resumable);
      try {
        const headers = { "content-type": JSON_TYPE };
        const response = await resumable.request({ method: "POST", url: endpoint, headers, body: frame.bytes });
        if (succeeded(response)) response.resume();
        else link.refused(frame, (await readRefusal(remote, response)).cause);
      } catch (error) {
        link.refused(frame, remote.unreachable(error));
      }
      resumables.delete(resumable);
    };
    // Some servers hold a call's POST until it is done, so only the handshake may keep later frames waiting.
    const write = (frame: Frame): void => {
      const posted = turn.then(() => post(frame));
      if (/^(?:initialize|notifications\/initialized)$/.test(envelopeOf(frame).messages[0]?.method ?? ""))
        turn = posted;
    };
    const reader = new SseReader(({ type, data }) => {
      if (type === "message") link.receive({ bytes: withoutBom(data) });
      if (type !== "endpoint" || endpoint) return;
      endpoint = new URL(data.toString(), remote.url);
      if (endpoint.origin === remote.url.origin) link.opened({ write, pause: (paused) => readers.pause(paused) });
      else link.lost(`${at} asked for messages at another origin, where its credentials must not go`);
    });
    const listen = async (): Promise<string> => {
      const response = await stream.request({ method: "GET", headers: { accept: EVENT_STREAM } });
      if (!isEventStream(response)) {
        const { cause } = await readRefusal(remote, response);
        return earlier?.cause ?? (succeeded(response) ? `${at} sent no event stream. Check the URL` : cause);
      }
      const error = await reader.read(readers.add(decoded(response)));
      return error ? remote.unreachable(error) : `${at} closed its event stream`;
    };
    listen().then(
      (cause) => link.lost(cause),
      (error: unknown) => link.lost(remote.unreachable(error)),
    );
    return link;
  };
}
