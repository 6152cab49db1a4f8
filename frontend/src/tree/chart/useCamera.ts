import { select } from "d3-selection";
import { type D3ZoomEvent, zoom as gestures, ZoomTransform } from "d3-zoom";
import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { prefersStillness } from "../../design/media";
import { type Camera, cameraText, flight } from "./camera";
import type { Chart } from "./picture";

const FLIGHT_MILLISECONDS = 700;

/** A camera that flies to `target`, and that dragging, pinching and the wheel move. It reports where they leave it. */
export function useCamera(
  element: RefObject<HTMLDivElement | null>,
  { size: { width, height }, unit, mostZoom }: Chart,
  target: Camera,
  onRest: (camera: Camera) => void,
): Camera {
  const [camera, setCamera] = useState(target);
  const request = useRef(0);
  const place = useRef<(camera: Camera) => void>(undefined);
  const now = useEffectEvent(() => camera);
  const rest = useEffectEvent(onRest);

  useLayoutEffect(() => {
    const node = element.current as HTMLDivElement;
    const cameraOf = ({ k, x, y }: ZoomTransform) => {
      const along = (shift: number, side: number) => ((side / 2 - shift) / k - side / 2) / unit;
      return { x: along(x, width), y: along(y, height), zoom: k };
    };
    let moved = false;
    const behaviour = gestures<HTMLDivElement, unknown>()
      .scaleExtent([1, mostZoom])
      .translateExtent([
        [0, 0],
        [width, height],
      ])
      .clickDistance(4)
      // The page still scrolls under a wheel or a thumb that is only passing over.
      .filter((event) => {
        if (event.type === "wheel") return event.ctrlKey || document.activeElement === node;
        return event.type === "touchstart" ? event.touches.length > 1 || now().zoom > 1 : !event.button;
      })
      .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<HTMLDivElement, unknown>) => {
        setCamera(cameraOf(transform));
        if (!sourceEvent) return;
        moved = true;
        cancelAnimationFrame(request.current);
      })
      .on("end", ({ transform }: D3ZoomEvent<HTMLDivElement, unknown>) => {
        if (moved) rest(cameraOf(transform));
        moved = false;
      });
    const selection = select(node).call(behaviour).on("dblclick.zoom", null);
    place.current = ({ x, y, zoom }) => {
      const along = (middle: number, side: number) => side / 2 - (side / 2 + middle * unit) * zoom;
      selection.call(behaviour.transform, new ZoomTransform(zoom, along(x, width), along(y, height)));
    };
    place.current(now());
    return () => {
      selection.on(".zoom", null);
      behaviour.on("zoom end", null);
    };
  }, [element, width, height, unit, mostZoom]);

  const { x, y, zoom } = target;
  useEffect(() => {
    const [from, to, start] = [now(), { x, y, zoom }, performance.now()];
    if (cameraText(from) === cameraText(to)) return;
    const fly = () => {
      const share = prefersStillness() ? 1 : Math.min(1, (performance.now() - start) / FLIGHT_MILLISECONDS);
      place.current?.(flight(from, to, share));
      if (share < 1) request.current = requestAnimationFrame(fly);
    };
    fly();
    return () => cancelAnimationFrame(request.current);
  }, [x, y, zoom]);
  return camera;
}
