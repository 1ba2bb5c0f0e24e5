// Staying up to date. The gateway says only that something changed, and each query on show is then asked again.
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { get, messageOf, post } from "./api";
import { cell } from "./cell";
import { followFeed } from "./feed";

export const connected = cell(true);
const changes = cell(0);
const refresh = () => changes.set(changes.get() + 1);

/** The replies that are being written in the local chat. */
export const previews = cell<{ channel: string; thread: string; name: string; text: string }[]>([]);

export function useLiveUpdates() {
  useEffect(
    () =>
      followFeed(({ event, data = "" }) => {
        connected.set(event !== "lost");
        if (event === "changed") refresh();
        if (event === "previews") previews.set(JSON.parse(data) as never);
        // Only a plain request can tell a lapsed sign-in from a stopped gateway.
        if (event === "lost") get("status").catch(() => undefined);
      }),
    [],
  );
}

export interface Query<T> {
  /** Undefined until the first answer. After a failure, the last good one. */
  data?: T;
  /** The data was asked for after this many changes, so it reflects them all. */
  asOf?: number;
  note?: string;
  error?: string;
}

/** The current answer at `path`. One request is under way at a time, however fast things change. */
export function useQuery<T>(path: string | null): Query<T> {
  const [answer, setAnswer] = useState<Query<T> & { path?: string }>({});
  useLayoutEffect(() => {
    if (path === null) return undefined;
    const state = { busy: false, stale: false, ended: false };
    const settle = (outcome: Query<T>) => {
      if (!state.ended) setAnswer((last) => ({ ...(last.path === path && last), path, error: undefined, ...outcome }));
      state.busy = false;
      if (state.stale && !state.ended) load();
    };
    const load = () => {
      state.stale = state.busy;
      if (state.busy) return;
      state.busy = true;
      const asOf = changes.get();
      get<T>(path).then(
        (answer) => settle({ ...answer, asOf }),
        (error: unknown) => settle({ error: messageOf(error) }),
      );
    };
    load();
    const stopWatching = changes.watch(load);
    return () => {
      state.ended = true;
      stopWatching();
    };
  }, [path]);
  return answer.path === path ? answer : {};
}

export interface Action {
  busy: boolean;
  error: string;
  /** Posts, and if that succeeded calls `then` with the answer and the `asOf` from which queries reflect it. */
  send: (path: string, body: object, then?: (answer: never, asOf: number) => void) => void;
}

export function useAction(): Action {
  const [state, setState] = useState({ busy: false, error: "" });
  const send: Action["send"] = (path, body, then) => {
    setState({ busy: true, error: "" });
    post<never>(path, body).then(
      (answer) => {
        setState({ busy: false, error: "" });
        then?.(answer, changes.get() + 1);
        refresh();
      },
      (error: unknown) => setState({ busy: false, error: messageOf(error) }),
    );
  };
  return { ...state, send };
}
