import { type ComponentProps, type ReactNode, useMemo } from "react";
import { count } from "../design/format";
import { Legend } from "../design/Legend";
import { useDanceColours } from "../design/useDanceColours";
import { Viewer } from "./chart/Viewer";
import { type Colouring, colouringOf, type Exhibits, leafOf, uncaptured } from "./exhibits";
import { Finder } from "./Finder";
import { type TreeState, useTreeView } from "./view";

export function useColouring(exhibits: Exhibits, field: TreeState["view"]["colour"]): Colouring {
  const danceColour = useDanceColours();
  return useMemo(() => colouringOf(exhibits, field, danceColour), [exhibits, field, danceColour]);
}

interface RoomProps extends Pick<ComponentProps<typeof Viewer>, "chartFor" | "chosen" | "onOpen"> {
  exhibits: Exhibits;
  colouring: Colouring;
  title: string;
  /** What the arrow keys and Enter do. */
  keys: string;
  /** How to read the picture. */
  reading: string;
  /** The label of a part: under the mouse, or `linked` once it is chosen. */
  label: (key: string, linked?: boolean) => ReactNode;
  /** Is offered each click first, and returns whether it took it. */
  intercept?: (key: string) => boolean;
  /** Follows the label of what is chosen. */
  remark?: ReactNode;
  children: ReactNode;
}

/** A tree or a map of the collection, with its finder, the label of what is chosen, and its legend. */
export function Room({
  exhibits,
  colouring,
  title,
  keys,
  reading,
  label,
  intercept,
  remark,
  children,
  ...viewer
}: RoomProps) {
  const { view, setView } = useTreeView();
  const hollow = uncaptured(exhibits);

  function choose(focus: string, at: string) {
    if (!(at && intercept?.(focus))) setView({ focus, to: "", at }, { replace: !at && view.focus !== "" });
  }

  return (
    <div className="gallery-room tree-room">
      <Viewer
        key={view.layout}
        {...viewer}
        label={`${title}. ${keys}`}
        at={view.at}
        onMove={(at) => setView({ at }, { replace: true })}
        onChoose={choose}
        tip={label}
      />
      <aside className="stack" aria-label="Look closer">
        <Finder label="Find a recording" among={exhibits} onFind={(focus) => setView({ focus, to: "", at: "" })} />
        <div className="stack gallery-chosen" aria-live="polite">
          {view.focus && label(leafOf(exhibits, view.focus), true)}
          {remark}
        </div>
        {children}
      </aside>
      <div>
        <Legend items={colouring.categories.filter((each) => each.count)}>
          {reading}
          {Object.keys(exhibits.groups).length > 0 && " A group is placed by its most typical dancer."}
          {hollow && ` Hollow dots and dashed rims mark ${hollow}, made by a program.`}
          {exhibits.left_out > 0 &&
            ` Left out, as too short or too uncertain to compare, or not yet analysed: ${count(exhibits.left_out, "recording")}.`}
        </Legend>
        <details className="note gallery-keys">
          <summary>Mouse, touch and keyboard</summary>
          Drag to move. Pinch to zoom, or click the picture and turn the wheel. {keys} Plus and minus zoom, 0 shows all,
          and Shift with an arrow moves the view.
        </details>
      </div>
    </div>
  );
}
