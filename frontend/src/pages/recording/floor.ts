import { Dancer, type Motion } from "../../player/motion";
import { clamp, rotate } from "../../player/vectors";

type Point = [x: number, y: number];

/** Metres of floor round the outermost path, and the least that a plan shows. */
const MARGIN = 0.6;
const SMALLEST = 3;
/** Seconds between the points of a path. A long path has fewer. */
const STEP = 1 / 12;
const MOST_POINTS = 600;

/**
 * A performance's floor from above, in the axes of its capture, so that it does not turn when another dancer is picked.
 * Times are the first dancer's.
 */
export class Floor {
  readonly dancers: Dancer[];
  /** The square that holds every path, in metres. */
  readonly box: { left: number; top: number; side: number };

  constructor(motions: Motion[], starts: number[]) {
    const scales = motions.map(({ placement }) => placement.scale).toSorted((a, b) => a - b);
    const space = { ...motions[0], placement: { x: 0, z: 0, heading: 0, scale: scales[scales.length >> 1] } };
    this.dancers = motions.map((motion, index) => new Dancer(motion, space, starts[index] - starts[0]));
    const [low, high] = [[Infinity, Infinity] as Point, [-Infinity, -Infinity] as Point];
    for (const point of this.dancers.flatMap((dancer) => pathOf(dancer, -Infinity, Infinity))) {
      for (const axis of [0, 1]) {
        low[axis] = Math.min(low[axis], point[axis]);
        high[axis] = Math.max(high[axis], point[axis]);
      }
    }
    const side = Math.max(SMALLEST, high[0] - low[0] + 2 * MARGIN, high[1] - low[1] + 2 * MARGIN);
    this.box = { left: (low[0] + high[0] - side) / 2, top: (low[1] + high[1] - side) / 2, side };
  }

  /** Metres between the lines of its grid. */
  get gridStep(): number {
    return [1, 2, 5].find((step) => this.box.side / step <= 14) ?? 10 ** Math.ceil(Math.log10(this.box.side / 14));
  }
}

export function placeOf(dancer: Dancer, time: number): Point {
  const [x, , z] = dancer.root(time);
  return [x, z];
}

/** Where the hips face, in degrees clockwise from the plan's right. */
export function facingOf(dancer: Dancer, time: number): number {
  const [x, , z] = rotate(dancer.rotation(time, 0), [1, 0, 0]);
  return (Math.atan2(x, -z) * 180) / Math.PI;
}

/** The dancer's path between two times, as far as they were on stage. */
export function pathOf(dancer: Dancer, from: number, to: number): Point[] {
  const [start, end] = [from, to].map((time) => clamp(time, dancer.entry, dancer.entry + dancer.motion.duration));
  const steps = clamp(Math.ceil((end - start) / STEP), 1, MOST_POINTS);
  return Array.from({ length: steps + 1 }, (_, step) => placeOf(dancer, start + ((end - start) * step) / steps));
}
