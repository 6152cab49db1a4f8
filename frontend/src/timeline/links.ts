import type { Schemas } from "../api/client";
import { clamp } from "../player/vectors";
import type { Point } from "../tree/chart/camera";
import { pair } from "../tree/chart/picture";

export type Dance = Schemas["LineageDance"];
export type Link = Schemas["Link"];

export const DASHES = { parent: undefined, sibling: "7 8", undated: "0 7" };

export const isLocated = (dance: Dance) => dance.latitude !== null && dance.longitude !== null;
export const touches = (link: Link, id: string) => link.source === id || link.target === id;
export const placeOf = (dance: Schemas["DanceBrief"]) => [dance.region, dance.country].filter(Boolean).join(", ");

/** The more alike two dances are, the heavier their link. */
export function widthOf({ distance }: Link): number {
  return clamp(Math.round(2 * (6.5 - 5 * distance)) / 2, 1, 4.5);
}

/** A curve between two dots that stops `gap` short of each, and for a parent the arrowhead at its child. */
export function curve(from: Point, control: Point, to: Point, gap: number) {
  const toward = (start: Point, length: number, aside = 0) => {
    const angle = Math.atan2(control.y - start.y, control.x - start.x) + aside;
    return { x: start.x + length * Math.cos(angle), y: start.y + length * Math.sin(angle) };
  };
  const [start, end] = [toward(from, gap), toward(to, gap)];
  return {
    line: `M${pair(start)}Q${pair(control)} ${pair(end)}`,
    head: `M${pair(toward(end, 8, 0.45))}L${pair(end)}L${pair(toward(end, 8, -0.45))}`,
  };
}

/** A dance's links by what the other dance is to it, the most alike first. */
export function relativesOf(id: string, links: Link[]) {
  const own = links.filter((link) => touches(link, id));
  return {
    parents: own.filter((link) => link.relation === "parent" && link.target === id),
    children: own.filter((link) => link.relation === "parent" && link.source === id),
    siblings: own.filter((link) => link.relation === "sibling"),
    undated: own.filter((link) => link.relation === "undated"),
  };
}
