import { useCallback, useState } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";

type Value = string | number | boolean | string[];
type Widened<T> = { [K in keyof T]: T[K] extends boolean ? boolean : T[K] extends never[] ? string[] : T[K] };
type SetView<T> = (changes: Partial<T>, options?: { replace?: boolean }) => void;

function read(query: URLSearchParams, name: string, standard: Value): Value {
  const text = query.get(name);
  if (text === null) return standard;
  if (Array.isArray(standard)) return query.getAll(name);
  if (typeof standard === "boolean") return text !== "0";
  if (typeof standard === "number") return text && Number.isFinite(Number(text)) ? Number(text) : standard;
  return text;
}

/**
 * A view's state, kept in the address: `const [view, setView] = useViewState({ layout: "radial", weight: 0.5 })`.
 *
 * Each default gives its parameter's type, and is left out of the address. A change is one step for Back, unless it
 * is made with `{ replace: true }`, which suits sliders and typing.
 */
export function useViewState<T extends Record<string, Value>>(defaults: T): [Widened<T>, SetView<Widened<T>>] {
  const [standard] = useState(defaults);
  const query = new URLSearchParams(useSearch());
  const view = Object.fromEntries(Object.entries(standard).map(([name, value]) => [name, read(query, name, value)]));

  const setView = useCallback<SetView<Widened<T>>>(
    (changes, options) => {
      const next = new URLSearchParams(location.search);
      for (const [name, value] of Object.entries(changes)) {
        next.delete(name);
        if (value === undefined || value === standard[name]) continue;
        for (const item of [value].flat()) next.append(name, String(typeof item === "boolean" ? Number(item) : item));
      }
      const search = next.size ? `?${next}` : "";
      if (search !== location.search) navigate(location.pathname + search, options);
    },
    [standard],
  );
  return [view as Widened<T>, setView];
}
