import { useCallback, useMemo, useState } from "react";
import { useLocation } from "wouter";
import type { Schemas } from "../api/client";
import { count } from "../design/format";
import { Branching, slotsOf } from "./branching";
import { cameraText, type Size, WHOLE } from "./chart/camera";
import { downloadSvg, sheetFor } from "./download";
import { tally } from "./exhibits";
import { Finder } from "./Finder";
import { BranchLabel, NamedBranches, RecordingLabel, Separation } from "./Panel";
import { Room, useColouring } from "./Room";
import { type TreeOptions, treeChart, WEAK_SUPPORT } from "./treeChart";
import { ASPECTS, type TreeState } from "./view";

const KEYS =
  "Up and down go from leaf to leaf, left towards the root and right away from it. Enter opens a recording, or folds a branch.";
const READINGS = {
  quartets: `Each leaf is a performance, and those on one branch are danced alike: the fewer forks between two, the closer they are. Movement alone made the tree; names and colours were added afterwards. It was built from quartets, sets of four that fall clearly into two pairs, and an edge is dotted where under ${WEAK_SUPPORT * 100}% of them agree with it.`,
  dendrogram:
    "The closest performances are joined first, then the closest groups. The ruler gives the mean distance between the two sides of each fork: 0 is the same movement, and about 1 is unrelated movement.",
};

export function TreeRoom({
  data,
  layout,
  view,
  setView,
}: TreeState & { data: Schemas["TreeView"]; layout: TreeOptions["layout"] }) {
  const [, navigate] = useLocation();
  const exhibits = data.recordings;

  const tree = useMemo(() => new Branching(data), [data]);
  const colouring = useColouring(exhibits, view.colour);
  const focus = tree.nodeOf(view.focus);
  const leaf = focus !== undefined && tree.isLeaf(focus) ? focus : undefined;
  const to = leaf !== undefined && exhibits.ids.includes(view.to) ? tree.nodeOf(view.to) : undefined;
  const [tracingFrom, setTracingFrom] = useState<number>();
  const tracing = leaf !== undefined && tracingFrom === leaf;

  const closed = view.closed.join(" ");
  const slots = useMemo(() => {
    const known = (nodes: (number | undefined)[]) => nodes.filter((node) => node !== undefined);
    return slotsOf(tree, known(closed.split(" ").map((key) => tree.nodeOf(key))), known([focus, to]));
  }, [tree, closed, focus, to]);
  const chartFor = useCallback(
    (size: Size, printed = false) =>
      treeChart(tree, slots, colouring, { layout, support: view.support, printed }, size),
    [tree, slots, colouring, layout, view.support],
  );

  function trace(id: string) {
    setTracingFrom(undefined);
    setView({ to: id, at: cameraText(WHOLE) });
  }

  function endPath(key: string) {
    const ends = tracing && exhibits.ids.includes(key);
    if (ends) trace(key);
    return ends;
  }

  function fold(fork: number) {
    const others = view.closed.filter((key) => tree.nodeOf(key) !== fork);
    const at = view.at === cameraText(WHOLE) ? view.at : "";
    setView({ closed: slots.folded.has(fork) ? others : [...others, tree.keyOf(fork)], at });
  }

  function label(key: string, linked = false) {
    const node = tree.nodeOf(key);
    if (node === undefined || tree.isLeaf(node)) {
      return (
        <RecordingLabel exhibits={exhibits} colouring={colouring} id={key} linked={linked}>
          {exhibits.ids.length > 1 && (
            <button
              type="button"
              className="button small"
              aria-pressed={tracing}
              onClick={() => setTracingFrom(tracing ? undefined : leaf)}
            >
              Trace a path
            </button>
          )}
        </RecordingLabel>
      );
    }
    return (
      <BranchLabel tree={tree} colouring={colouring} fork={node}>
        {linked && (
          <div className="row">
            <button type="button" className="button small primary" onClick={() => fold(node)}>
              {slots.folded.has(node) ? "Unfold this branch" : "Fold this branch"}
            </button>
            <button type="button" className="button small" onClick={() => setView({ at: "" })}>
              Zoom to it
            </button>
          </div>
        )}
      </BranchLabel>
    );
  }

  const method = layout === "dendrogram" ? layout : "quartets";
  const title = `${layout === "dendrogram" ? "Dendrogram" : "Tree"} of ${count(exhibits.ids.length, "performance")}`;
  const save = () =>
    downloadSvg(
      chartFor(sheetFor(layout, slots.tips.length, exhibits.titles), true),
      `${title}. ${ASPECTS[view.aspect]}.`,
      tally(colouring),
      "dance-tree.svg",
    );
  return (
    <Room
      {...{ exhibits, colouring, chartFor, title, label }}
      keys={KEYS}
      reading={READINGS[method]}
      chosen={to === undefined ? [view.focus] : [view.focus, view.to]}
      intercept={endPath}
      onOpen={(key) => (focus === undefined || focus === leaf ? navigate(`/recordings/${key}`) : fold(focus))}
      remark={
        leaf !== undefined && to !== undefined && <Separation tree={tree} from={leaf} to={to} setView={setView} />
      }
    >
      {tracing && <Finder label="Choose a second leaf, or find it" among={exhibits} onFind={trace} />}
      {!view.focus && <NamedBranches tree={tree} colouring={colouring} setView={setView} />}
      <div className="row">
        {slots.folded.size > 0 && (
          <button type="button" className="button small" onClick={() => setView({ closed: [], at: "" })}>
            Unfold all
          </button>
        )}
        <button type="button" className="button small quiet" onClick={save}>
          Download SVG
        </button>
        <a
          className="button small quiet"
          href={`/api/v1/tree.nwk?aspect=${view.aspect}&method=${method}&leaves=performances`}
          download="dance-tree.nwk"
        >
          Download Newick
        </a>
      </div>
    </Room>
  );
}
