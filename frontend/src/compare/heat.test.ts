import { expect, test } from "vitest";
import { heat } from "./heat";

test("motifs are summed in the order given", () => {
  expect(heat([1, 2, 4, 8], [3, 0, 2, 1], 2)).toEqual([9, 6]);
  expect(heat([1, 2], [1, 0], 10)).toEqual([2, 1]);
});
