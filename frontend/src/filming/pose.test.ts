import { expect, test } from "vitest";
import { drawing, type Pose } from "./pose";

const unseen = [0, 0, 0, 0, 0, 0, 0, 0, 0];
const pose: Pose = {
  people: 2,
  frames: 2,
  points: 3,
  frame_rate: 10,
  bones: [
    [0, 1],
    [1, 2],
  ],
  values: Int16Array.from([...unseen, ...unseen, ...unseen, ...[10, 20, 9000], ...[30, 5, 8000], ...[50, 60, 100]]),
};

test("a bone is guessed if either of its ends is", () => {
  expect(drawing(pose, 1, 0.1)).toEqual({ seen: "M10 20L30 5", guessed: "M30 5L50 60", top: [30, 5] });
});

test("nothing is drawn of a person who is not seen", () => {
  expect(drawing(pose, 0, 0.1)).toEqual({ seen: "", guessed: "" });
  expect(drawing(pose, 1, -3)).toEqual({ seen: "", guessed: "" });
});

test("past its end, the pose holds its last frame", () => {
  expect(drawing(pose, 1, 99)).toEqual(drawing(pose, 1, 0.1));
});
