import { expect, test } from "vitest";
import { Playhead } from "./playhead";

function covering(seconds: number) {
  const playhead = new Playhead();
  playhead.cover(seconds);
  return playhead;
}

test("it is as long as the longest thing that it covers", () => {
  const playhead = covering(4);
  const release = playhead.cover(9);
  playhead.seek(20);
  expect(playhead.time).toBe(9);
  release();
  expect([playhead.time, playhead.duration]).toEqual([4, 4]);
});

test("a moment named before the dance arrives is kept", () => {
  const playhead = new Playhead();
  playhead.seek(3);
  playhead.cover(10);
  expect(playhead.time).toBe(3);
});

test("it goes round its range at its speed", () => {
  const playhead = covering(10);
  playhead.loop([2, 4]);
  playhead.setSpeed(0.5);
  playhead.advance(5);
  expect(playhead.time).toBe(2.5);
});

test.each<[string, [number, number], number]>([
  ["ends after the dance", [8, 50], 9],
  ["lies beyond the dance", [20, 30], 3],
  ["is backwards", [6, 2], 3],
])("it keeps playing when its range %s", (_, range, time) => {
  const playhead = covering(10);
  playhead.loop(range);
  playhead.advance(3);
  expect(playhead.time).toBe(time);
});
