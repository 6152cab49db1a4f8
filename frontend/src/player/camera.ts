import { type Dancer, onStage } from "./motion";
import { add, clamp, mean, rotate, scaled, type Vector } from "./vectors";

/** Where the camera is: radians round from the dancers' front and up from level, and how far it has closed in. */
export interface Orbit {
  turn: number;
  tilt: number;
  zoom: number;
}

export const CAMERAS = {
  audience: { name: "Audience", turn: 0.38, tilt: 0.17 },
  front: { name: "Front", turn: 0, tilt: 0.05 },
  side: { name: "Side", turn: Math.PI / 2, tilt: 0.05 },
  back: { name: "Behind", turn: Math.PI, tilt: 0.17 },
  above: { name: "Above", turn: 0, tilt: 1.35 },
};

export function presetOrbit(camera: string): Orbit {
  const { turn, tilt } = Object.hasOwn(CAMERAS, camera) ? CAMERAS[camera as keyof typeof CAMERAS] : CAMERAS.audience;
  return { turn, tilt, zoom: 1 };
}

export function movedOrbit(orbit: Orbit, turn: number, tilt: number, zoom = 1): Orbit {
  return {
    turn: orbit.turn + turn,
    tilt: clamp(orbit.tilt + tilt, -0.05, 1.5),
    zoom: clamp(orbit.zoom * zoom, 0.4, 4),
  };
}

/** What must be in the picture: a centre at hip height, and how far from it the dancers' hips are. */
export interface Subject {
  centre: Vector;
  spread: number;
}

const floorDistance = (a: Vector, b: Vector) => Math.hypot(a[0] - b[0], a[2] - b[2]);

/**
 * The dancers round one moment. Their path is averaged over the seconds before and after, so the camera glides, never
 * lags, and shows the same picture at the same moment however the visitor came to it.
 */
export function followed(cast: Dancer[], time: number): Subject {
  const step = 1 / 12;
  const reach = 1.5;
  let [centre, spread, total]: [Vector, number, number] = [[0, 0, 0], 0, 0];
  for (let sample = Math.ceil((time - reach) / step); sample * step < time + reach; sample++) {
    const weight = Math.cos((((sample * step - time) / reach) * Math.PI) / 2) ** 4;
    const roots = onStage(cast, clamp(sample * step, 0, cast[0].motion.duration)).map((dancer) =>
      dancer.root(sample * step),
    );
    const middle = mean(roots);
    centre = add(centre, middle, weight);
    spread += weight * Math.max(...roots.map((root) => floorDistance(root, middle)));
    total += weight;
  }
  return { centre: scaled(centre, 1 / total), spread: spread / total };
}

/** The whole floor that the dancers use, and the direction in which they mostly face, in radians from +Z. */
export function survey(cast: Dancer[]): Subject & { front: number; lift: number } {
  const times = Array.from({ length: 200 }, (_, index) => (index / 199) * cast[0].motion.duration);
  const roots = times.flatMap((time) => onStage(cast, time).map((dancer) => dancer.root(time)));
  const middle = (axis: number) => {
    const places = roots.map((root) => root[axis]);
    return (Math.min(...places) + Math.max(...places)) / 2;
  };
  const centre: Vector = [middle(0), 0.96, middle(2)];
  const facing = mean(times.map((time) => rotate(cast[0].rotation(time, 0), [0, 0, 1])));
  return {
    centre,
    spread: Math.max(...roots.map((root) => floorDistance(root, centre))),
    // Partners face each other, so a couple is seen from the side.
    front: Math.atan2(facing[0], facing[2]) + (cast.length === 2 ? 0.9 : 0),
    lift: clamp(0.04 * (cast.length - 3), 0, 0.24),
  };
}

/**
 * The orbit as it is taken round these dancers: from their front, and from higher up over a group, whose near dancers
 * would hide the far ones. A level view stays level.
 */
export function around(orbit: Orbit, floor: ReturnType<typeof survey>): Orbit {
  return movedOrbit(orbit, floor.front, floor.lift * clamp((orbit.tilt - 0.05) / 0.12, 0, 1));
}

/** Degrees, from the bottom of the picture to the top. */
export const FIELD_OF_VIEW = 30;

/** Metres from which a hand fills such a picture. */
export const HAND_DISTANCE = 0.44;

export function towardsEye({ turn, tilt }: Orbit): Vector {
  return [Math.sin(turn) * Math.cos(tilt), Math.sin(tilt), Math.cos(turn) * Math.cos(tilt)];
}

/** Where the camera stands and looks, and how many metres the picture spans to either side before any zoom. */
export function frame({ centre, spread }: Subject, orbit: Orbit, aspect: number) {
  const slope = Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
  const halfHeight = Math.max(1.24 + spread * Math.abs(Math.sin(orbit.tilt)), (1.05 + spread) / aspect);
  const target: Vector = [centre[0], 0.35 + 0.6 * centre[1], centre[2]];
  // The feet of a wide group's nearest dancer are the first to leave the picture.
  const [rise, level] = [Math.sin(orbit.tilt), Math.cos(orbit.tilt)];
  const forFeet = (spread * rise + 0.93 * level) / (0.82 * slope) + spread * level - 0.93 * rise;
  const distance = Math.max(halfHeight / slope + 0.6 * spread, forFeet) / orbit.zoom;
  return { eye: add(target, towardsEye(orbit), distance), target, halfWidth: halfHeight * aspect };
}
