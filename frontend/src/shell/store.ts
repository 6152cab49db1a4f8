import { useSyncExternalStore } from "react";

/** Work in hand, which outlives the page that shows it. The browser asks before closing while it is `unfinished`. */
export function createStore<T>(value: T, unfinished: (value: T) => boolean) {
  const listeners = new Set<() => void>();
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  addEventListener("beforeunload", (event) => unfinished(value) && event.preventDefault());
  return {
    get: () => value,
    set(next: T) {
      value = next;
      for (const listener of listeners) listener();
    },
    useValue: () => useSyncExternalStore(subscribe, () => value),
  };
}
