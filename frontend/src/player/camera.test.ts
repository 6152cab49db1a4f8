import { expect, test } from "vitest";
import { around, CAMERAS, FIELD_OF_VIEW, followed, frame, presetOrbit } from "./camera";
import { Dancer, onStage } from "./motion";
import { add, scaled, type Vector } from "./vectors";

function walker(x: (time: number) => number, entry = 0) {
  const frames = 240;
  const motion = {
    frames,
    frameRate: 24,
    duration: 10,
    rootStep: 0.001,
    placement: { x: 0, z: 0, heading: 0, scale: 1 },
    skeleton: { joints: 0, names: [], parents: [], offsets: [] },
    root: Float32Array.from({ length: frames * 3 }, (_, index) => (index % 3 ? 0 : x(index / 3 / 24))),
    rotations: new Float32Array(),
  };
  return new Dancer(motion, motion, entry);
}

test("the camera keeps up with a runner", () => {
  expect(followed([walker((time) => 4 * time)], 5.03).centre[0]).toBeCloseTo(4 * 5.03, 2);
});

test("the camera does not sway with the hips", () => {
  const swaying = walker((time) => 0.2 * Math.sin(2 * Math.PI * time));
  expect(Math.abs(followed([swaying], 5.25).centre[0])).toBeLessThan(0.005);
});

test("the camera stands between two dancers", () => {
  const { centre, spread } = followed([walker(() => 1), walker(() => 3)], 5);
  expect(centre[0]).toBeCloseTo(2);
  expect(spread).toBeCloseTo(1);
});

test.each([
  [4, [3.9], [4, 9]],
  [-4, [6.1, 10], [0, 6]],
])("a partner who begins at %d s dances on the first dancer's clock, and only then", (entry, absent, present) => {
  const [first, partner] = [walker(() => 0), walker((time) => time, entry)];
  expect(partner.root(5)[0]).toBeCloseTo(5 - entry);
  for (const time of absent) expect(onStage([first, partner], time)).toEqual([first]);
  for (const time of present) expect(onStage([first, partner], time)).toEqual([first, partner]);
});

test("the camera leaves no room for a partner who has not come on", () => {
  const cast = [walker(() => 1), walker(() => 3, 6)];
  expect(followed(cast, 2).centre[0]).toBeCloseTo(1);
  expect(followed(cast, 8).centre[0]).toBeCloseTo(2);
});

test.each([2, 4, 8])("the nearest feet of a ring %d m in radius are in the picture from every camera", (spread) => {
  const ring = { centre: [0, 0.96, 0] as Vector, spread, front: 0, lift: 0.24 };
  for (const camera of Object.keys(CAMERAS)) {
    const orbit = around(presetOrbit(camera), ring);
    const { eye, target } = frame(ring, orbit, 2.4);
    const feet = scaled([Math.sin(orbit.turn), 0, Math.cos(orbit.turn)], spread);
    const [sight, toFeet] = [add(target, eye, -1), add(feet, eye, -1)];
    const cosine = sight.reduce((sum, part, axis) => sum + part * toFeet[axis], 0);
    const degrees = (Math.acos(cosine / Math.hypot(...sight) / Math.hypot(...toFeet)) * 180) / Math.PI;
    expect(degrees).toBeLessThan(0.42 * FIELD_OF_VIEW);
  }
});
