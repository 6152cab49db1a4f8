import { unpack } from "./packing";
import { aboutUp, add, clamp, multiply, type Quaternion, rotate, scaled, type Vector } from "./vectors";

interface Header {
  frames: number;
  frameRate: number;
  rootStep: number;
  /** Only for a dance whose fingers were recorded. */
  fingerStep?: number;
  /** Where the dancer stood in the capture. */
  placement: { x: number; z: number; heading: number; scale: number };
  /** Points, parents first. The first `joints` of them rotate. */
  skeleton: { joints: number; names: string[]; parents: number[]; offsets: Vector[] };
}

export interface Motion extends Header {
  duration: number;
  root: Float32Array;
  rotations: Float32Array;
  /** In each frame, whether each hand was seen, and three parts of the quaternion of each finger joint. */
  hands?: { seen: Float32Array; bends: Float32Array };
}

export const SIDES = ["left", "right"] as const;
const FINGER_JOINTS = 30;

/** A body in the world: metres, +Y up. */
export interface Pose {
  rotations: Quaternion[];
  positions: Vector[];
  scale: number;
}

export function decodeMotion(buffer: ArrayBuffer): Motion {
  const { header, take } = unpack<Header>(buffer);
  return {
    ...header,
    duration: header.frames / header.frameRate,
    root: take(header.frames, 3, header.rootStep),
    rotations: take(header.frames, header.skeleton.joints * 4),
    hands: header.fingerStep
      ? { seen: take(header.frames, SIDES.length), bends: take(header.frames, FINGER_JOINTS * 3, header.fingerStep) }
      : undefined,
  };
}

/** One of a performance's dancers, placed in the space and the time of the first of them. */
export class Dancer {
  private readonly turn: Quaternion;
  private readonly shift: Vector;
  private readonly scale: number;

  constructor(
    readonly motion: Motion,
    first: Motion = motion,
    /** The first dancer's second at which this motion begins. */
    readonly entry = 0,
  ) {
    const [own, space] = [motion.placement, first.placement];
    this.turn = aboutUp(own.heading - space.heading);
    this.shift = scaled(rotate(aboutUp(-space.heading), [own.x - space.x, 0, own.z - space.z]), 1 / space.scale);
    this.scale = own.scale / space.scale;
  }

  /** Whether there is motion for this moment, to within half a frame. */
  isOnStage(time: number): boolean {
    const { duration, frameRate } = this.motion;
    return Math.abs(time - this.entry - duration / 2) <= duration / 2 + 0.5 / frameRate;
  }

  private sample(values: Float32Array, time: number, start: number, length: number): number[] {
    const { frames, frameRate } = this.motion;
    const frame = clamp((time - this.entry) * frameRate, 0, frames - 1);
    const width = values.length / frames;
    const [before, after] = [Math.floor(frame) * width + start, Math.ceil(frame) * width + start];
    const sampled = [];
    for (let index = 0; index < length; index++) {
      sampled.push(values[before + index] + (values[after + index] - values[before + index]) * (frame % 1));
    }
    return sampled;
  }

  root(time: number): Vector {
    return add(this.shift, rotate(this.turn, this.sample(this.motion.root, time, 0, 3) as Vector), this.scale);
  }

  rotation(time: number, joint: number): Quaternion {
    const [x, y, z, w] = this.sample(this.motion.rotations, time, joint * 4, 4);
    const length = Math.hypot(x, y, z, w);
    return multiply(this.turn, [x / length, y / length, z / length, w / length]);
  }

  /** Each finger joint's rotation on its parent, if the fingers were recorded. */
  bends(time: number): Quaternion[] | undefined {
    if (!this.motion.hands) return undefined;
    const parts = this.sample(this.motion.hands.bends, time, 0, FINGER_JOINTS * 3);
    return Array.from({ length: FINGER_JOINTS }, (_, joint) => {
      const [x, y, z] = parts.slice(joint * 3, joint * 3 + 3);
      return [x, y, z, Math.sqrt(Math.max(0, 1 - x * x - y * y - z * z))];
    });
  }

  /** Whether the shape of one of `SIDES` was recorded at this moment. */
  showsHand(time: number, side: number): boolean {
    return this.motion.hands !== undefined && this.sample(this.motion.hands.seen, time, side, 1)[0] > 0.5;
  }

  pose(time: number): Pose {
    const { joints, parents, offsets } = this.motion.skeleton;
    const rotations = Array.from({ length: joints }, (_, joint) => this.rotation(time, joint));
    const positions = [this.root(time)];
    for (let point = 1; point < parents.length; point++) {
      positions.push(add(positions[parents[point]], rotate(rotations[parents[point]], offsets[point]), this.scale));
    }
    return { rotations, positions, scale: this.scale };
  }
}

/** The first dancer, and those partners who are dancing at this moment. */
export const onStage = (cast: Dancer[], time: number) =>
  cast.filter((dancer, index) => !index || dancer.isOnStage(time));

/** The joints of both hands, which are numbered on from the body's, and how they are bent where nothing was recorded. */
export interface Fingers {
  parents: number[];
  offsets: Vector[];
  relaxed: Quaternion[];
}

/** The rotation and position in the world of every joint of the figure: the body's, and then the fingers'. */
export function withFingers(pose: Pose, { parents, offsets, relaxed }: Fingers, bends = relaxed): Pose {
  const rotations = [...pose.rotations];
  const positions = pose.positions.slice(0, rotations.length);
  parents.forEach((parent, joint) => {
    positions.push(add(positions[parent], rotate(rotations[parent], offsets[joint]), pose.scale));
    rotations.push(multiply(rotations[parent], bends[joint]));
  });
  return { rotations, positions, scale: pose.scale };
}
