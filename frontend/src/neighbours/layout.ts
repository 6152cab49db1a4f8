import { scaleLinear } from "d3-scale";
import type { Schemas } from "../api/client";
import type { Point } from "../tree/chart/camera";

type Neighbour = Pick<Schemas["Dot"], "angle" | "motion_distance" | "style_distance">;

/** Pixels: where the scale of distances starts and ends, and a dot's radius. */
interface Dial {
  inner: number;
  outer: number;
  dot: number;
}

export interface Placed<T> extends Point {
  neighbour: T;
  distance: number;
  angle: number;
  /** 0 at the dial's inner edge, 1 at its outer. */
  remoteness: number;
}

const NUDGE = 0.025;

export function distanceAt(neighbour: Neighbour, styleWeight: number): number {
  return (1 - styleWeight) * neighbour.motion_distance + styleWeight * neighbour.style_distance;
}

export function nearest<T extends Neighbour>(neighbours: T[], weight: number, most: number): T[] {
  return neighbours.toSorted((one, other) => distanceAt(one, weight) - distanceAt(other, weight)).slice(0, most);
}

/**
 * The nearest neighbours round a centre at the origin, nearest first, with the rings. The rings are the same at every
 * weight, so only the dots move. A dot's radius is always its true distance: one that would cover a nearer dot, or the
 * rings' numbers straight up, steps sideways.
 */
export function layOut<T extends Neighbour>(neighbours: T[], weight: number, most: number, dial: Dial) {
  const distances = [0, 0.25, 0.5, 0.75, 1].flatMap((each) =>
    nearest(neighbours, each, most).map((one) => distanceAt(one, each)),
  );
  const [least, greatest] = [Math.max(0, Math.min(...distances)), Math.max(...distances)];
  const wanted = dial.outer - dial.inner > 150 ? 5 : 4;
  const scale = scaleLinear([least, Math.max(greatest, least + 0.05)], [0, 1]).clamp(true);
  const radiusAt = (remoteness: number) => dial.inner + remoteness * (dial.outer - dial.inner);
  const rings = scale
    .ticks(wanted)
    .map((tick) => ({ label: scale.tickFormat(wanted)(tick), remoteness: scale(tick), radius: radiusAt(scale(tick)) }));

  const obstacles: Point[] = rings.map(({ radius }) => ({ x: 0, y: -radius }));
  const dots = nearest(neighbours, weight, most).map((neighbour): Placed<T> => {
    const distance = distanceAt(neighbour, weight);
    const remoteness = scale(distance);
    let best = { x: 0, y: 0, angle: 0, room: -1 };
    for (let turn = 0; turn * NUDGE < 2 * Math.PI && best.room < 2 * dial.dot + 3; turn++) {
      const angle = neighbour.angle + NUDGE * Math.ceil(turn / 2) * (turn % 2 ? 1 : -1);
      const [x, y] = [radiusAt(remoteness) * Math.cos(angle), radiusAt(remoteness) * Math.sin(angle)];
      const room = Math.min(...obstacles.map((other) => Math.hypot(other.x - x, other.y - y)));
      if (room > best.room) best = { x, y, angle, room };
    }
    obstacles.push(best);
    return { neighbour, distance, remoteness, x: best.x, y: best.y, angle: best.angle };
  });
  return { rings, dots };
}

/** Stretches of the rim, clockwise, over which the dots all have one name. */
export function sectors<T>(dots: Placed<T>[], nameOf: (neighbour: T) => string | undefined) {
  const circle = 2 * Math.PI;
  const around = dots
    .map(({ neighbour, angle }) => ({
      neighbour,
      name: nameOf(neighbour),
      angle: ((angle % circle) + circle) % circle,
    }))
    .sort((one, other) => one.angle - other.angle);
  const runs: { neighbour: T; name?: string; from: number; to: number }[] = [];
  for (const { neighbour, name, angle } of around) {
    const last = runs.at(-1);
    if (last && last.name === name) last.to = angle;
    else runs.push({ neighbour, name, from: angle, to: angle });
  }
  if (runs.length > 1 && runs[0].name === runs.at(-1)?.name) runs[0].from = (runs.pop()?.from ?? 0) - circle;
  return runs.filter((run) => run.name !== undefined);
}

/** A colour that has lost more of itself to grey, the more remote it is. */
export function faded(colour: string, remoteness: number): string {
  return `color-mix(in oklab, ${colour}, var(--edge) ${Math.round(85 * remoteness ** 1.5)}%)`;
}
