import { type Context, createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../../base/reprise-error.ts";
import type { Action, Answers, Params, Question } from "../../api/api.ts";
import type { Backend } from "./backend.ts";
import { queryOf } from "./route.ts";

export interface Session {
  backend: Backend;
  /** Grows whenever something on disk has changed. */
  version: number;
  dark: boolean;
  /** Resolves to whether it was saved. */
  act(action: Action, params: Params): Promise<boolean>;
}

export const SessionContext: Context<Session> = createContext(undefined as unknown as Session);

export function useSession(): Session {
  return useContext(SessionContext);
}

export interface Asked<Answer> {
  answer?: Answer;
  error?: string;
  /** The answer is to an earlier question. It stays on screen meanwhile, so that nothing flashes. */
  stale: boolean;
}

/** Asks again when the question or the files change. One request is under way at a time, however fast news comes. */
export function useAnswer<Name extends Question>(question: Name, params: Params): Asked<Answers[Name]> {
  const { backend, version } = useSession();
  const key = question + queryOf(params);
  const [last, setLast] = useState<{ key: string; version: number; answer?: Answers[Name]; error?: string }>();
  const asking = useRef(false);
  useEffect(() => {
    if (asking.current || (last?.key === key && last.version === version)) return;
    asking.current = true;
    backend
      .ask(question, params)
      .then(
        (answer) => ({ answer }),
        (error) => ({ error: messageOf(error) }),
      )
      .then((outcome) => {
        asking.current = false;
        setLast({ key, version, ...outcome });
      });
  }, [key, version, last]);
  return { answer: last?.answer, error: last?.error, stale: last?.key !== key };
}

/** Single keys, unless the user is typing. */
export function useKeys(keys: Record<string, ((event: KeyboardEvent) => void) | undefined>): void {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const typing = event.target instanceof Element && event.target.matches("input, select, textarea");
      const action = latest.current[event.key];
      if (!action || typing || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action(event);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Reprise`;
  }, [title]);
}
