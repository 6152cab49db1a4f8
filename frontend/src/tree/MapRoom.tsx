import { useCallback, useMemo } from "react";
import { useLocation } from "wouter";
import type { Schemas } from "../api/client";
import { count } from "../design/format";
import { useDanceColours } from "../design/useDanceColours";
import type { Size } from "./chart/camera";
import { Viewer } from "./chart/Viewer";
import { downloadSvg } from "./download";
import { colouringOf, tally } from "./exhibits";
import { Finder } from "./Finder";
import { Key } from "./Key";
import { mapChart } from "./mapChart";
import { RecordingLabel } from "./Panel";
import { ASPECTS, TABS, type TreeState } from "./view";

const KEYS = "The arrow keys go from dot to dot, and Enter opens a recording.";
const READINGS = {
  mds: "Multidimensional scaling lays the recordings on a plane so that all of their distances are kept as well as a plane allows: near is alike, and far is unlike. The directions mean nothing.",
  tsne: "t-SNE keeps each recording beside its nearest relatives, so families show as islands. The sizes of the islands, and the gaps between them, mean little.",
};

export function MapRoom({
  data,
  method,
  view,
  setView,
}: TreeState & { data: Schemas["MapView"]; method: "mds" | "tsne" }) {
  const [, navigate] = useLocation();
  const exhibits = data.recordings;
  const danceColour = useDanceColours();
  const colouring = useMemo(
    () => colouringOf(exhibits, view.colour, danceColour),
    [exhibits, view.colour, danceColour],
  );
  const chartFor = useCallback(
    (size: Size, printed = false) => mapChart(data, colouring, printed, size),
    [data, colouring],
  );
  const title = `${TABS[method]} map of ${count(exhibits.ids.length, "recording")}`;
  const hollow = exhibits.synthetic.includes(true) ? " Hollow dots are synthetic studies." : "";
  const save = () =>
    downloadSvg(
      chartFor({ width: 1200, height: 1000 }, true),
      `${title}. ${ASPECTS[view.aspect]}.${hollow}`,
      tally(colouring),
      `dance-${method}.svg`,
    );
  return (
    <div className="gallery-room tree-room">
      <Viewer
        key={method}
        chartFor={chartFor}
        label={`${title}. ${KEYS}`}
        at={view.at}
        chosen={[view.focus]}
        onMove={(at) => setView({ at }, { replace: true })}
        onChoose={(focus, at) => setView({ focus, to: "", at }, { replace: !at && view.focus !== "" })}
        onOpen={(id) => navigate(`/recordings/${id}`)}
        tip={(id) => <RecordingLabel exhibits={exhibits} colouring={colouring} id={id} />}
      />
      <aside className="stack" aria-label="Look closer">
        <Finder label="Find a recording" among={exhibits} onFind={(focus) => setView({ focus, to: "", at: "" })} />
        <div className="stack gallery-chosen" aria-live="polite">
          {view.focus && <RecordingLabel exhibits={exhibits} colouring={colouring} id={view.focus} linked />}
        </div>
        {!view.focus && <p className="note">Point at a dot, or tap it, to see it dance. Zoom in for titles.</p>}
        <div className="row">
          <button type="button" className="button small quiet" onClick={save}>
            Download SVG
          </button>
        </div>
      </aside>
      <div className="tree-key">
        <Key exhibits={exhibits} colouring={colouring} keys={KEYS}>
          {READINGS[method]}
        </Key>
      </div>
    </div>
  );
}
