import "./chart.css";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { type Camera, cameraText, confined, readCamera, type Size, WHOLE } from "./camera";
import { Drawing } from "./Drawing";
import { ARROWS, type Chart, HEADINGS, type Spot } from "./picture";
import { Tip } from "./Tip";
import { useCamera } from "./useCamera";
import { useSize } from "./useSize";

const REACH_PIXELS = 14;
const PAN_PIXELS = 120;

interface ViewerProps {
  /** What is shown, and what the arrow keys do in it. */
  label: string;
  /** The camera as the address has it. Without one, the camera aims at the first that is chosen. */
  at: string;
  chosen: string[];
  onMove: (at: string) => void;
  /** `at` is empty when the keyboard chose, so that the camera follows. */
  onChoose: (key: string, at: string) => void;
  onOpen: (key: string) => void;
  /** Shown beside a part while the mouse is on it. */
  tip: (key: string) => ReactNode;
}

/** A window on a chart, for mouse, touch and keyboard. `chartFor` must keep its identity until the chart changes. */
export function Viewer({ chartFor, ...props }: ViewerProps & { chartFor: (size: Size) => Chart }) {
  const [frame, size] = useSize();
  const chart = useMemo(() => size && chartFor(size), [chartFor, size]);
  return (
    <div ref={frame} className="chart">
      {chart && <Window chart={chart} {...props} />}
    </div>
  );
}

function Window({ chart, label, at, chosen, onMove, onChoose, onOpen, tip }: ViewerProps & { chart: Chart }) {
  const { size, unit, mostZoom } = chart;
  const element = useRef<HTMLDivElement>(null);
  const target = confined(readCamera(at) ?? chart.aim(chosen[0]) ?? WHOLE, size, unit, mostZoom);
  const move = (to: Camera) => onMove(cameraText(confined(to, size, unit, mostZoom)));
  const camera = useCamera(element, chart, target, move);
  const keys = chosen.join(" ");
  const picture = useMemo(() => chart.draw(camera, keys.split(" ")), [chart, camera, keys]);
  const drawing = useMemo(() => <Drawing picture={picture} />, [picture]);
  const [pointed, setPointed] = useState<Spot>();
  const hovered = pointed && picture.spots.includes(pointed) ? pointed : undefined;

  const sought = at ? "" : chosen[0];
  useEffect(() => {
    if (sought) element.current?.scrollIntoView({ block: "nearest" });
  }, [sought]);

  function spotUnder({ clientX, clientY, currentTarget }: MouseEvent) {
    const { left, top } = currentTarget.getBoundingClientRect();
    return picture.spotAt({ x: clientX - left, y: clientY - top }, REACH_PIXELS);
  }

  function zoomBy(factor: number) {
    const toward = target.zoom === 1 ? (chart.aim(chosen[0]) ?? chart.aim(chart.entrance ?? "")) : undefined;
    move({ ...(toward ?? target), zoom: target.zoom * factor });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const direction = ARROWS[event.key];
    const [east, south] = HEADINGS[direction] ?? [];
    const stride = PAN_PIXELS / unit / target.zoom;
    if (direction && event.shiftKey) move({ ...target, x: target.x + east * stride, y: target.y + south * stride });
    else if (direction) onChoose(chart.step(chosen[0], direction) ?? chosen[0], "");
    else if (event.key === "+" || event.key === "=") zoomBy(2);
    else if (event.key === "-") zoomBy(0.5);
    else if (event.key === "0") move(WHOLE);
    else if (event.key === "Enter" && chosen[0]) onOpen(chosen[0]);
    else if (event.key === "Escape") onChoose("", cameraText(target));
    else return;
    event.preventDefault();
  }

  return (
    <>
      <div
        ref={element}
        className="chart-window"
        role="application"
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the keyboard
        tabIndex={0}
        data-zoomed={camera.zoom > 1.001}
        data-pointing={hovered !== undefined}
        onKeyDown={onKeyDown}
        onClick={(event) => onChoose(spotUnder(event)?.key ?? "", cameraText(camera))}
        onPointerMove={(event) => event.pointerType === "mouse" && setPointed(spotUnder(event))}
        onPointerLeave={() => setPointed(undefined)}
      >
        <svg width={size.width} height={size.height} aria-hidden="true">
          {drawing}
          {hovered && <circle cx={hovered.x} cy={hovered.y} r={hovered.radius + 4} className="chart-hovered" />}
        </svg>
      </div>
      {hovered && !chosen.includes(hovered.key) && (
        <Tip spot={hovered} size={size}>
          {tip(hovered.key)}
        </Tip>
      )}
      <div className="chart-zoom">
        <button type="button" className="button small" aria-label="Zoom in" onClick={() => zoomBy(2)}>
          +
        </button>
        <button type="button" className="button small" aria-label="Zoom out" onClick={() => zoomBy(0.5)}>
          −
        </button>
        <button type="button" className="button small" onClick={() => move(WHOLE)}>
          Show all
        </button>
      </div>
    </>
  );
}
