import { expect, test } from "vitest";
import { hull } from "./overlays";
import { ceiling, runs, segments, spanNumber, spanOf } from "./series";

test("a long recording is shown in equal spans", () => {
  expect([0, 49, 51, 150].map((time) => spanNumber(time, 150))).toEqual([0, 0, 1, 2]);
  expect(spanOf(2, 150)).toEqual({ start: 100, end: 150 });
});

test("a spike does not set a lane's height", () => {
  expect(ceiling([...Array(200).fill(10), null, 1000])).toBe(11);
  expect(ceiling([null])).toBe(1);
});

test("runs join equal neighbours", () => {
  expect(runs([4, 4, null], 2)).toEqual([
    { start: 0, end: 1, value: 4 },
    { start: 1, end: 1.5, value: null },
  ]);
});

test("segments cover the recording at any threshold", () => {
  const cuts = { times: [1, 2], importance: [0.2, 0.8] };
  expect(segments(cuts, 0.5, 3)).toEqual([
    { start: 0, end: 2 },
    { start: 2, end: 3 },
  ]);
  expect(segments(cuts, 0.9, 3)).toEqual([{ start: 0, end: 3 }]);
});

test("the support's outline leaves out inner points", () => {
  const outline = hull([
    [0, 0],
    [1, 1],
    [4, 0],
    [0, 4],
  ]);
  expect(outline.map(String).sort()).toEqual(["0,0", "0,4", "4,0"]);
});
