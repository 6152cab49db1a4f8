import { useViewState } from "../shell/useViewState";
import { FIELDS } from "./exhibits";

export const TABS = {
  radial: "Radial",
  rectangular: "Rectangular",
  dendrogram: "Dendrogram",
  mds: "MDS",
  tsne: "t-SNE",
};
export const ASPECTS = { both: "Motion and style", motion: "Motion: moves alike", style: "Style: feels alike" };

/** The value if it is one of the choices, and otherwise the first of them. */
export function oneOf<T extends string>(choices: Record<T, string>, value: string): T {
  return (Object.hasOwn(choices, value) ? value : Object.keys(choices)[0]) as T;
}

/** `focus` is a recording or a branch, `to` the other end of a path, `closed` the folded branches, `at` the camera. */
export function useTreeView() {
  const [view, setView] = useViewState({
    layout: "radial",
    aspect: "both",
    colour: "dance",
    support: false,
    focus: "",
    to: "",
    closed: [],
    at: "",
  });
  const known = {
    layout: oneOf(TABS, view.layout),
    aspect: oneOf(ASPECTS, view.aspect),
    colour: oneOf(FIELDS, view.colour),
  };
  return { view: { ...view, ...known }, setView };
}

export type TreeState = ReturnType<typeof useTreeView>;
