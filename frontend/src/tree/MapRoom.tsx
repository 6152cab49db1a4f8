import { useCallback } from "react";
import { useLocation } from "wouter";
import type { Schemas } from "../api/client";
import { count } from "../design/format";
import type { Size } from "./chart/camera";
import { downloadSvg } from "./download";
import { tally, uncaptured } from "./exhibits";
import { mapChart } from "./mapChart";
import { RecordingLabel } from "./Panel";
import { Room, useColouring } from "./Room";
import { ASPECTS, TABS, type TreeState } from "./view";

const KEYS = "The arrow keys go from dot to dot, and Enter opens a recording.";
const READINGS = {
  mds: "Multidimensional scaling lays the performances on a plane so that all of their distances are kept as well as a plane allows: near is alike, and far is unlike. The directions mean nothing.",
  tsne: "t-SNE keeps each performance beside its nearest relatives, so families show as islands. The sizes of the islands, and the gaps between them, mean little.",
};

export function MapRoom({
  data,
  method,
  view,
}: Pick<TreeState, "view"> & { data: Schemas["MapView"]; method: "mds" | "tsne" }) {
  const [, navigate] = useLocation();
  const exhibits = data.recordings;
  const colouring = useColouring(exhibits, view.colour);
  const chartFor = useCallback(
    (size: Size, printed = false) => mapChart(data, colouring, printed, size),
    [data, colouring],
  );
  const title = `${TABS[method]} map of ${count(exhibits.ids.length, "performance")}`;
  const hollow = uncaptured(exhibits) && ` Hollow dots mark ${uncaptured(exhibits)}.`;
  const save = () =>
    downloadSvg(
      chartFor({ width: 1200, height: 1000 }, true),
      `${title}. ${ASPECTS[view.aspect]}.${hollow}`,
      tally(colouring),
      `dance-${method}.svg`,
    );
  return (
    <Room
      {...{ exhibits, colouring, chartFor, title }}
      keys={KEYS}
      reading={READINGS[method]}
      chosen={[view.focus]}
      onOpen={(id) => navigate(`/recordings/${id}`)}
      label={(id, linked) => <RecordingLabel exhibits={exhibits} colouring={colouring} id={id} linked={linked} />}
    >
      {!view.focus && <p className="note">Point at a dot, or tap it, to see it dance. Zoom in for titles.</p>}
      <div className="row">
        <button type="button" className="button small quiet" onClick={save}>
          Download SVG
        </button>
      </div>
    </Room>
  );
}
