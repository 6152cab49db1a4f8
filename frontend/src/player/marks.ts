import type { Pose } from "./motion";
import type { Vector } from "./vectors";

interface Paint {
  /** As #rrggbb. The stage is dark in both themes. */
  colour: string;
  opacity?: number;
}

/** Something drawn in the first dancer's space, in metres. A floor point is (x, z). */
export type Mark = Paint &
  (
    | { kind: "area"; points: [x: number, z: number][] }
    | { kind: "disc"; at: [x: number, z: number]; radius: number }
    | { kind: "line"; points: Vector[]; width: number; taper?: boolean }
    | { kind: "dot"; at: Vector; radius: number }
    | { kind: "glow"; joint: string }
  );

/**
 * What to draw at a moment, given the first dancer's pose. An `area` (convex) and a `disc` lie on the floor, a `dot`
 * shows through the body, and a `glow` lights the skin round one of the skeleton's points.
 */
export type Overlay = (time: number, pose: Pose) => Mark[];
