import { type KeyboardEvent, type PointerEvent, type RefObject, useEffect, useEffectEvent, useRef } from "react";
import { prefersStillness } from "../design/media";
import { movedOrbit, type Orbit, presetOrbit } from "./camera";

const KEYS: Record<string, [turn: number, tilt: number, zoom?: number]> = {
  ArrowLeft: [-0.2, 0],
  ArrowRight: [0.2, 0],
  ArrowUp: [0, 0.12],
  ArrowDown: [0, -0.12],
  "+": [0, 0, 1.2],
  "=": [0, 0, 1.2],
  "-": [0, 0, 1 / 1.2],
};
const GLIDE_MILLISECONDS = 550;

/** The camera's place: it glides to each preset, and the visitor moves it by drag, pinch, wheel and keys. */
export function useOrbit(element: RefObject<HTMLElement | null>, camera: string, mirror: boolean, redraw: () => void) {
  const orbit = useRef<Orbit>(presetOrbit(camera));
  const pointers = useRef(new Map<number, { x: number; y: number }>());
  const glide = useRef(0);

  function move(turn: number, tilt: number, zoom?: number) {
    cancelAnimationFrame(glide.current);
    orbit.current = movedOrbit(orbit.current, mirror ? -turn : turn, tilt, zoom);
    redraw();
  }

  function glideHome() {
    const [from, to] = [orbit.current, presetOrbit(camera)];
    const turn = Math.atan2(Math.sin(to.turn - from.turn), Math.cos(to.turn - from.turn));
    if (!turn && from.tilt === to.tilt && from.zoom === to.zoom) return;
    const start = performance.now();
    const step = () => {
      const done = prefersStillness() ? 1 : Math.min((performance.now() - start) / GLIDE_MILLISECONDS, 1);
      const eased = done * done * (3 - 2 * done);
      orbit.current = movedOrbit(from, turn * eased, (to.tilt - from.tilt) * eased, (to.zoom / from.zoom) ** eased);
      redraw();
      if (done < 1) glide.current = requestAnimationFrame(step);
      else orbit.current = to;
    };
    cancelAnimationFrame(glide.current);
    step();
  }

  const onCamera = useEffectEvent((_camera: string) => glideHome());
  useEffect(() => {
    onCamera(camera);
    return () => cancelAnimationFrame(glide.current);
  }, [camera]);

  const onWheel = useEffectEvent((event: WheelEvent) => {
    // The plain wheel scrolls the page, where there is one. A trackpad's pinch comes with Ctrl.
    if (!event.ctrlKey && !document.fullscreenElement) return;
    event.preventDefault();
    move(0, 0, Math.exp(-event.deltaY * (event.ctrlKey ? 0.005 : 0.001)));
  });
  useEffect(() => {
    const target = element.current;
    const listener = (event: WheelEvent) => onWheel(event);
    target?.addEventListener("wheel", listener, { passive: false });
    return () => target?.removeEventListener("wheel", listener);
  }, [element]);

  const release = (event: PointerEvent) => void pointers.current.delete(event.pointerId);
  const handlers = {
    onPointerDown(event: PointerEvent) {
      if (event.button) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      pointers.current.set(event.pointerId, { x: event.clientX, y: event.clientY });
    },
    onPointerMove({ pointerId, clientX: x, clientY: y }: PointerEvent) {
      const last = pointers.current.get(pointerId);
      if (!last) return;
      const other = [...pointers.current.values()].find((pointer) => pointer !== last);
      pointers.current.set(pointerId, { x, y });
      if (!other) return move((last.x - x) / 160, (y - last.y) / 240);
      move(0, 0, (Math.hypot(x - other.x, y - other.y) + 1) / (Math.hypot(last.x - other.x, last.y - other.y) + 1));
    },
    onPointerUp: release,
    onPointerCancel: release,
    onDoubleClick: glideHome,
    onKeyDown(event: KeyboardEvent) {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "0") glideHome();
      if (!KEYS[event.key]) return;
      event.preventDefault();
      move(...KEYS[event.key]);
    },
  };
  return { orbit, handlers };
}
