import { expect, test } from "vitest";
import { layOut, sectors } from "./layout";

const DIAL = { inner: 100, outer: 300, dot: 15 };
const neighbour = (id: string, angle: number, motion_distance: number, style_distance = motion_distance) => ({
  id,
  angle,
  motion_distance,
  style_distance,
});

test("a dot lies on the ring that is marked with its distance, at its own angle", () => {
  const { rings, dots } = layOut(
    [neighbour("a", 0, 0.2), neighbour("b", 1, 0.4, 0.8), neighbour("c", 2, 1)],
    0.5,
    9,
    DIAL,
  );
  expect(Math.hypot(dots[1].x, dots[1].y)).toBeCloseTo(rings.find(({ label }) => label === "0.6")?.radius as number);
  expect(Math.atan2(dots[1].y, dots[1].x)).toBeCloseTo(1);
});

test("the weight moves the dots and leaves the rings", () => {
  const neighbours = [neighbour("steps", 0, 0.1, 0.9), neighbour("manner", 2, 0.9, 0.2)];
  const [motion, style] = [0, 1].map((weight) => layOut(neighbours, weight, 1, DIAL));
  expect([motion, style].map(({ dots }) => dots.map((dot) => dot.neighbour.id))).toEqual([["steps"], ["manner"]]);
  expect(motion.rings).toEqual(style.rings);
});

test("dots that coincide step aside and keep their distance", () => {
  const { dots } = layOut(
    [..."abcdefgh"].map((id) => neighbour(id, 1, 0.5)),
    0.5,
    9,
    DIAL,
  );
  for (const dot of dots) {
    expect(Math.hypot(dot.x, dot.y)).toBeCloseTo(DIAL.inner);
    const gaps = dots.filter((other) => other !== dot).map((other) => Math.hypot(other.x - dot.x, other.y - dot.y));
    expect(Math.min(...gaps)).toBeGreaterThan(2 * DIAL.dot);
  }
});

test("a dance's sector is one even where it crosses the start of the circle", () => {
  const { dots } = layOut(
    [neighbour("waltz", 0.3, 0.2), neighbour("polka", 3, 0.5), neighbour("waltz", 6, 0.9)],
    0,
    9,
    DIAL,
  );
  const found = sectors(dots, ({ id }) => id);
  expect(found.map(({ name }) => name)).toEqual(["waltz", "polka"]);
  expect(found[0].from).toBeCloseTo(6 - 2 * Math.PI);
});
