import type { Schemas } from "../api/client";
import type { Mark, Overlay } from "../player/marks";
import { add, type Vector } from "../player/vectors";
import { valueAt } from "./series";

type Qualities = Schemas["Qualities"];
type FloorPoint = [x: number, z: number];

export const SUPPORT_COLOUR = "#5fb0e8";
export const WEIGHT_COLOUR = "#ffb347";
export const LEADING_COLOUR = "#ff5a2e";

/** A foot or hand is no point: this many metres of floor round each contact bear weight. */
const CONTACT_RADIUS = 0.05;
const ROUND = Array.from({ length: 10 }, (_, step) => (step / 10) * 2 * Math.PI);

/** The convex hull, by Andrew's monotone chain. */
export function hull(points: FloorPoint[]): FloorPoint[] {
  const chain = (ordered: FloorPoint[]) => {
    const kept: FloorPoint[] = [];
    for (const [x, z] of ordered) {
      while (kept.length > 1) {
        const [[ax, az], [bx, bz]] = kept.slice(-2);
        if ((bx - ax) * (z - az) > (bz - az) * (x - ax)) break;
        kept.pop();
      }
      kept.push([x, z]);
    }
    return kept.slice(0, -1);
  };
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...chain(sorted), ...chain(sorted.reverse())];
}

/** The support on the floor, and a plumb line from the barycentre. */
export function balanceOverlay({ contacts, mass_shares, frame_rate }: Qualities): Overlay {
  return (time, { positions }) => {
    const touching = valueAt(contacts, frame_rate, time);
    const support = positions
      .filter((_, point) => touching & (1 << point))
      .flatMap(([x, , z]) =>
        ROUND.map((angle): FloorPoint => [x + CONTACT_RADIUS * Math.cos(angle), z + CONTACT_RADIUS * Math.sin(angle)]),
      );
    const centre = positions.reduce<Vector>(
      (sum, position, point) => add(sum, position, mass_shares[point]),
      [0, 0, 0],
    );
    const [x, , z] = centre;
    const colour = WEIGHT_COLOUR;
    const weight: Mark[] = [
      { kind: "disc", at: [x, z], radius: 0.04, colour },
      { kind: "line", points: [centre, [x, 0, z]], width: 0.008, colour },
      { kind: "dot", at: centre, radius: 0.03, colour },
    ];
    if (!support.length) return weight;
    return [{ kind: "area", points: hull(support), colour: SUPPORT_COLOUR, opacity: 0.6 }, ...weight];
  };
}

/** Lights the joint that leads the movement. */
export function originOverlay({ origin, points, frame_rate }: Qualities): Overlay {
  return (time, { positions }) => {
    const point = valueAt(origin, frame_rate, time);
    if (point === null) return [];
    return [
      { kind: "glow", joint: points[point], colour: LEADING_COLOUR },
      { kind: "dot", at: positions[point], radius: 0.028, colour: LEADING_COLOUR },
    ];
  };
}
