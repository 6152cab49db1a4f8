import type { Schemas } from "../api/client";
import { clock, roundTime } from "../design/format";
import type { Range } from "../player/playhead";

export type Span = Schemas["Span"];

/** A single word lasts two thirds of a second, which is too short to follow in a loop. */
const SHORTEST_LOOP = 1.5;

/** A passage with enough of what comes before and after it to be watched. */
export function padded({ start, end }: Span, duration: number, shortest = SHORTEST_LOOP): Range {
  const length = Math.min(Math.max(end - start, shortest), duration);
  const from = Math.min(Math.max((start + end - length) / 2, 0), duration - length);
  return [from, from + length];
}

/** The time in `to` that matches a time in `from`, when one is danced at another tempo than the other. */
export function inStep(time: number, from: Span, to: Span): number {
  return to.start + ((time - from.start) * (to.end - to.start)) / (from.end - from.start);
}

export const spanText = ({ start, end }: Span) => `${clock(start, 1)} to ${clock(end, 1)}`;

export const momentLink = (recording: string, { start, end }: Span) =>
  `/recordings/${recording}?start=${start.toFixed(3)}&end=${end.toFixed(3)}`;

export const phraseSearchLink = (recording: string, [start, end]: Range) =>
  `/search?recording=${recording}&start=${roundTime(start)}&end=${roundTime(end)}`;
