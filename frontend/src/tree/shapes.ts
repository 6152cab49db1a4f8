/** The two shapes of a tree. In both, a place is a slot along the tips and a depth in pixels back towards the root. */

import { clamp } from "../player/vectors";
import { type Camera, type Point, projector, type Size } from "./chart/camera";
import { type Label, pair, shortened, textWidth } from "./chart/picture";

/** Pixels between tips: the least for titles, the least for posters, and what a flight to a leaf arrives at. */
const TITLE_PITCH = 13;
const POSTER_PITCH = 36;
const ARRIVAL_PITCH = 46;
const MOST_PITCH = 120;
/** On a printed sheet the tree has a size of its own, and the rest is for the titles. */
export const PRINTED = { pitch: 16, width: 750 };
export const printedRadius = (tips: number) => Math.max(260, (tips * PRINTED.pitch) / (2 * Math.PI));

interface Shape {
  unit: number;
  mostZoom: number;
  /** The camera that shows so many slots round one. */
  aim(slot: number, span: number): Camera;
  seenFrom(camera: Camera): Frame;
}

export interface Frame {
  /** Pixels to a slot. */
  pitch: number;
  /** The root's depth. */
  reach: number;
  titled: boolean;
  at(slot: number, depth: number): Point;
  /** The path that continues from one slot to another at one depth. */
  across(from: number, to: number, depth: number): string;
  sees(from: number, to: number): boolean;
  /** The part of a run of slots that is well in sight, or else all of it. */
  nearPart(from: number, to: number): [number, number];
  /** A tip's title, cut to the room that there is. */
  title(text: string, slot: number, gap: number): Label;
  /** The name of a run of slots. */
  name(text: string, from: number, to: number, gap: number): Label;
}

function overlap(from: number, to: number, middles: number[], reach: number): [number, number] {
  const parts = middles.map((middle): [number, number] => [
    Math.max(from, middle - reach),
    Math.min(to, middle + reach),
  ]);
  return parts.find(([start, end]) => start < end) ?? [from, to];
}

export const medallionRadius = (pitch: number) => (pitch < POSTER_PITCH ? 0 : Math.min(pitch / 2 - 3, 42));

/** The whole of a large tree is a ring of named branches, unless it is `printed` on a sheet with room for all titles. */
export function radial(tips: number, size: Size, printed = false): Shape {
  const side = Math.min(size.width, size.height);
  const titledRadius = printed ? printedRadius(tips) : side / 2 - Math.min(side * 0.29, 205);
  const titledWhole = printed || tips <= 6 || 2 * Math.PI * titledRadius >= tips * POSTER_PITCH;
  const ring = side / 2 - (side < 500 ? 36 : 44);
  const unit = titledWhole ? titledRadius : ring - medallionRadius((2 * Math.PI * ring) / tips);
  // One slot is left free, to show where the circle starts. A handful of tips stand level, like a mobile.
  const few = tips <= 6 && !printed;
  const turn = (2 * Math.PI) / (few ? tips : tips + Math.max(1, tips / 80));
  const angleOf = (slot: number) => slot * turn - Math.PI / 2;
  const zoomFor = (pitch: number) => Math.max(1, pitch / (unit * turn));

  function seenFrom(camera: Camera): Frame {
    const radius = tips === 1 ? 0 : unit * camera.zoom;
    const centre = projector(camera, size, unit)(0, 0);
    const away = Math.hypot(camera.x, camera.y) * radius;
    const sight = Math.hypot(size.width, size.height) / 2 + 60;
    const [facing, spread] = [Math.atan2(camera.y, camera.x), away > sight ? Math.asin(sight / away) : Math.PI];
    const at = (slot: number, depth: number) => ({
      x: centre.x + (radius - depth) * Math.cos(angleOf(slot)),
      y: centre.y + (radius - depth) * Math.sin(angleOf(slot)),
    });
    const across = (from: number, to: number, depth: number) => {
      const bend = (radius - depth).toFixed(1);
      const half = (slot: number) => `A${bend} ${bend} 0 0 ${Number(to > from)} ${pair(at(slot, depth))}`;
      return (Math.abs(to - from) * turn > 2 ? half((from + to) / 2) : "") + half(to);
    };
    return {
      pitch: unit * camera.zoom * turn,
      reach: radius,
      titled: titledWhole || (camera.zoom > 1.4 && radius * turn >= TITLE_PITCH),
      at,
      across,
      sees(from, to) {
        const apart = angleOf((from + to) / 2) - facing;
        return Math.acos(Math.cos(apart)) <= spread + ((to - from) * turn) / 2;
      },
      nearPart(from, to) {
        if (camera.zoom < 2.5) return [from, to];
        const middles = [0, 2 * Math.PI].map((lap) => (facing + Math.PI / 2 + lap) / turn);
        return overlap(from, to, middles, (0.45 * side) / (radius * turn));
      },
      title(text, slot, gap) {
        if (few) {
          const { x, y } = at(slot, 0);
          const room = 2 * Math.min(x, size.width - x, tips === 1 ? x : radius * (tips > 3 ? 0.8 : 0.95));
          const below = y >= centre.y - 1 ? gap + 8 : -gap - 8;
          return { kind: "title", text: shortened(text, "title", room - 4), x, y: y + below, anchor: "middle" };
        }
        const [start, angle] = [at(slot, -gap), angleOf(slot)];
        const [east, south] = [Math.cos(angle), Math.sin(angle)];
        const room = Math.min(
          ((east > 0 ? size.width : 0) - start.x) / (east || -1e-9),
          ((south > 0 ? size.height : 0) - start.y) / (south || -1e-9),
        );
        const degrees = (angle * 180) / Math.PI + (east < 0 ? 180 : 0);
        const cut = shortened(text, "title", room - 4);
        return { kind: "title", text: cut, ...start, anchor: east < 0 ? "end" : "start", turn: degrees };
      },
      name(text, from, to, gap) {
        const middle = (from + to) / 2;
        const [east, south] = [Math.cos(angleOf(middle)), Math.sin(angleOf(middle))];
        const length = (to - from) * turn * (radius + gap);
        const beside = at(middle, -gap);
        const room = east < 0 ? beside.x : size.width - beside.x;
        const scale = clamp(length / textWidth(text, "name"), 0.72, 1);
        if (length >= 0.8 * textWidth(text, "name") || (room < textWidth(text, "name") && length > 30)) {
          const [start, end] = south > 0 ? [to, from] : [from, to];
          const along = `M${pair(at(start, -gap - 8))}${across(start, end, -gap - 8)}`;
          return {
            kind: "name",
            text: shortened(text, "name", length / scale + 1),
            ...beside,
            anchor: "middle",
            along,
            scale,
          };
        }
        const anchor = east < 0 ? "end" : "start";
        return { kind: "name", text: shortened(text, "name", room), x: beside.x, y: beside.y + 9 * south, anchor };
      },
    };
  }

  return {
    unit,
    mostZoom: Math.max(2, zoomFor(MOST_PITCH)),
    aim(slot, span) {
      const zoom = titledWhole
        ? 1
        : Math.max(span > 1 ? 1 : 1.6, zoomFor(Math.min(ARRIVAL_PITCH, (0.8 * side) / span)));
      // Titles lie outside the circle and forks inside it. A narrow window has room for little but the titles.
      const out = 1 + (size.width < 500 ? 90 : 0) / (unit * zoom);
      return { x: out * Math.cos(angleOf(slot)), y: out * Math.sin(angleOf(slot)), zoom };
    },
    seenFrom,
  };
}

/** Only the axis of the tips is enlarged, so that the root and the titles both stay in sight. */
export function rectangular(tips: number, size: Size, printed = false): Shape {
  const unit = Math.min(size.height / 2 - 40, tips * 48);
  const right = printed ? PRINTED.width : Math.round(size.width - Math.min(size.width * 0.56, 350));
  const zoomFor = (pitch: number) => Math.max(1, (pitch * tips) / (2 * unit));
  const heightOf = (slot: number) => (2 * slot) / tips - 1;
  return {
    unit,
    mostZoom: Math.max(2, zoomFor(MOST_PITCH)),
    aim(slot, span) {
      const titledWhole = zoomFor(TITLE_PITCH) === 1;
      return { x: 0, y: heightOf(slot), zoom: titledWhole ? 1 : zoomFor(Math.min(ARRIVAL_PITCH, (1.8 * unit) / span)) };
    },
    seenFrom(camera) {
      const project = projector(camera, size, unit);
      const at = (slot: number, depth: number) => ({ x: right - depth, y: project(0, heightOf(slot)).y });
      const pitch = (2 * unit * camera.zoom) / tips;
      const label = (kind: Label["kind"], text: string, slot: number, gap: number): Label => ({
        kind,
        text: shortened(text, kind, size.width - right - gap),
        ...at(slot, -gap),
        anchor: "start",
      });
      return {
        pitch,
        reach: right - 14,
        titled: pitch >= TITLE_PITCH,
        at,
        across: (_, to, depth) => `L${pair(at(to, depth))}`,
        sees: (from, to) => at(to, 0).y >= 0 && at(from, 0).y <= size.height,
        nearPart: (from, to) => overlap(from, to, [((camera.y + 1) * tips) / 2], size.height / 2 / pitch),
        title: (text, slot, gap) => label("title", text, slot, gap),
        name: (text, from, to, gap) => label("name", text, (from + to) / 2, gap),
      };
    },
  };
}

/** The depth of a fork so many levels above the tips. However far the tree is enlarged, its last forks stay near. */
export function depthByLevel(reach: number, levels: number): (level: number) => number {
  const power = clamp(Math.log(reach / 45) / Math.log(Math.max(levels, 8)), 0.8, 3);
  return (level) => (level ? reach * (level / levels) ** power : 0);
}
