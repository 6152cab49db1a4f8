import { clamp } from "../../player/vectors";

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

/** The point of a chart that is in the middle of the window, in the chart's own units, and how far it is enlarged. */
export interface Camera extends Point {
  zoom: number;
}

export const WHOLE: Camera = { x: 0, y: 0, zoom: 1 };

export function cameraText({ x, y, zoom }: Camera): string {
  return [x.toFixed(5), y.toFixed(5), zoom.toFixed(3)].map(Number).join("_");
}

export function readCamera(text: string): Camera | undefined {
  const [x, y, zoom] = text.split("_").map(Number);
  return [x, y, zoom].every(Number.isFinite) ? { x, y, zoom } : undefined;
}

/** The nearest camera that sees nothing beyond the whole view. One of the chart's units is `unit` pixels there. */
export function confined(camera: Camera, size: Size, unit: number, mostZoom: number): Camera {
  const zoom = clamp(camera.zoom, 1, mostZoom);
  const within = (value: number, side: number) => {
    const reach = (side / 2 / unit) * (1 - 1 / zoom);
    return clamp(value, -reach, reach);
  };
  return { x: within(camera.x, size.width), y: within(camera.y, size.height), zoom };
}

/** The camera part-way through a flight, which rises in the middle so that a long way stays in sight. */
export function flight(from: Camera, to: Camera, share: number): Camera {
  const eased = share ** 3 * (10 - 15 * share + 6 * share ** 2);
  const mix = (first: number, second: number) => first + (second - first) * eased;
  const rise = Math.max(0, Math.hypot(to.x - from.x, to.y - from.y) - 1 / from.zoom - 1 / to.zoom);
  const span = mix(1 / from.zoom, 1 / to.zoom) + 2 * rise * eased * (1 - eased);
  return { x: mix(from.x, to.x), y: mix(from.y, to.y), zoom: Math.max(1, 1 / span) };
}

/** Where a point of the chart falls in the window. */
export function projector(camera: Camera, size: Size, unit: number): (x: number, y: number) => Point {
  const scale = unit * camera.zoom;
  return (x, y) => ({ x: size.width / 2 + (x - camera.x) * scale, y: size.height / 2 + (y - camera.y) * scale });
}

export function inSight({ x, y }: Point, { width, height }: Size, margin = 0): boolean {
  return x >= -margin && y >= -margin && x <= width + margin && y <= height + margin;
}
