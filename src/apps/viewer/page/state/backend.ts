import type { Action, Answers, Params, Question } from "../../api/api.ts";
import { answererOf } from "../../api/snapshot.ts";
import { queryOf } from "./route.ts";

export interface Backend {
  ask<Name extends Question>(question: Name, params: Params): Promise<Answers[Name]>;
  /** Absent in an HTML report, which can neither change nor follow anything. */
  server?: {
    act(action: Action, params: Params): Promise<unknown>;
    follow(onChange: () => void, onConnection: (connected: boolean) => void): void;
  };
}

const RECONNECT_MS = 2000;

export async function openBackend(): Promise<Backend> {
  const packed = document.getElementById("snapshot")?.textContent;
  return packed ? fromSnapshot(packed) : fromServer(new URLSearchParams(location.search).get("token") ?? "");
}

async function fromSnapshot(base64: string): Promise<Backend> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const answerer = answererOf(await new Response(unzipped).json());
  return { ask: async (question, params) => answerer[question](params) };
}

function fromServer(token: string): Backend {
  const request = async <Answer>(method: string, name: string, params: Params): Promise<Answer> => {
    const response = await fetch(`/api/${name}${queryOf(params)}`, {
      method,
      headers: { authorization: `Bearer ${token}` },
    }).catch(() => {
      throw new Error(
        'The viewer has stopped. Start it again with "reprise view", and open the address that it prints.',
      );
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  const follow: NonNullable<Backend["server"]>["follow"] = (onChange, onConnection) => {
    const socket = new WebSocket(`ws://${location.host}/news${queryOf({ token })}`);
    socket.onopen = () => onConnection(true);
    socket.onmessage = onChange;
    socket.onclose = () => {
      onConnection(false);
      setTimeout(() => follow(onChange, onConnection), RECONNECT_MS);
    };
  };
  let last: Promise<unknown> = Promise.resolve();
  // Keys can come faster than answers, and must be saved in the order in which they were pressed.
  const act = (action: Action, params: Params): Promise<unknown> => {
    last = last.catch(() => {}).then(() => request("POST", action, params));
    return last;
  };
  return {
    ask: (question, params) => request("GET", question, params),
    server: { act, follow },
  };
}
