import { get, now, UNREACHABLE } from "./api.js";
import { useEffect, useLayoutEffect, useState } from "./elements.js";
import { store, useStore } from "./store.js";

const RETRY_MILLIS = 2000;
const PATIENCE_MILLIS = 600_000;

const revision = store(0);

/** Reloads every resource on the page, as after a change. */
export const refresh = () => revision.set(revision.value + 1);

/**
 * Reads a path of the API, again `every` so many milliseconds, and gives `{ data, error }`. The last
 * data stays while the server is unreachable. `isStale` is set while it is that of an earlier path.
 */
export function useResource(path, { every, exact, patience = PATIENCE_MILLIS } = {}) {
  const [state, setState] = useState({});
  const current = useStore(revision);

  useLayoutEffect(() => {
    const leaving = new AbortController();
    async function read() {
      const signal = AbortSignal.any([leaving.signal, AbortSignal.timeout(patience)]);
      const result = await get(path, { exact, signal }).then(
        (data) => ({ path, data }),
        (error) => ({ path, error }),
      );
      const isUnreachable = result.error === UNREACHABLE;
      if (!leaving.signal.aborted) {
        setState((last) => (isUnreachable ? { ...last, error: UNREACHABLE } : result));
        if (every || isUnreachable) {
          onceVisibleAfter(every ?? RETRY_MILLIS, leaving.signal, read);
        }
      }
    }
    read();
    return () => leaving.abort();
  }, [path, current]);

  return { ...state, isStale: state.path !== path };
}

/** A hidden tab sends no requests. */
function onceVisibleAfter(millis, signal, action) {
  setTimeout(() => {
    if (document.hidden) {
      document.addEventListener("visibilitychange", action, { once: true, signal });
    } else if (!signal.aborted) {
      action();
    }
  }, millis);
}

/** The server's time. The component renders again each second. */
export function useNow() {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((tick) => tick + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  return now();
}
