import { expect, test } from "vitest";
import { inStep, padded } from "./timing";

test("a short passage grows on both sides, within its recording", () => {
  expect(padded({ start: 4, end: 4.5 }, 10)).toEqual([3.5, 5]);
  expect(padded({ start: 0, end: 0.5 }, 10)).toEqual([0, 1.5]);
  expect(padded({ start: 9.5, end: 10 }, 10)).toEqual([8.5, 10]);
  expect(padded({ start: 0, end: 0.7 }, 1)).toEqual([0, 1]);
  expect(padded({ start: 2, end: 6 }, 10)).toEqual([2, 6]);
});

test("a match danced twice as fast keeps in step", () => {
  expect([2, 4, 6].map((time) => inStep(time, { start: 2, end: 6 }, { start: 10, end: 12 }))).toEqual([10, 11, 12]);
});
