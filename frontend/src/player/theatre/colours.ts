import type { Vector } from "../vectors";

export const GROUND = "#17130f";
export const POOL = "#54463a";
export const TRAIL = "#f0a868";

/** Red, green and blue from 0 to 1, as they are shown. */
export const channels = (colour: string) =>
  [1, 3, 5].map((start) => Number.parseInt(colour.slice(start, start + 2), 16) / 255) as Vector;
