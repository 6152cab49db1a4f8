export type Series = (number | null)[];

/** Seconds. */
export interface Span {
  start: number;
  end: number;
}

const LONGEST_SPAN = 60;

/** A recording is shown in equal spans of a minute at most: the number of the one that holds a moment. */
export function spanNumber(time: number, duration: number): number {
  const count = Math.ceil(duration / LONGEST_SPAN);
  return Math.min(count - 1, Math.floor((time / duration) * count));
}

export function spanOf(number: number, duration: number): Span {
  const length = duration / Math.ceil(duration / LONGEST_SPAN);
  return { start: number * length, end: (number + 1) * length };
}

export function valueAt<T>(values: T[], rate: number, time: number): T {
  return values[Math.max(0, Math.min(values.length - 1, Math.round(time * rate)))];
}

/** A height for a lane that one spike does not flatten. */
export function ceiling(values: Series): number {
  const known = Float64Array.from(values.filter((value) => value !== null)).sort();
  return (known[Math.floor((known.length - 1) * 0.985)] ?? 0) * 1.1 || 1;
}

/** The stretches over which a series keeps one value. */
export function runs<T>(values: T[], rate: number): (Span & { value: T })[] {
  const found: (Span & { value: T })[] = [];
  values.forEach((value, frame) => {
    const last = found.at(-1);
    if (last?.value === value) last.end = (frame + 1) / rate;
    else found.push({ start: frame / rate, end: (frame + 1) / rate, value });
  });
  return found;
}

/** The segments into which the cuts of at least `threshold` importance divide a whole recording. */
export function segments(cuts: { times: number[]; importance: number[] }, threshold: number, duration: number): Span[] {
  const edges = [0, ...cuts.times.filter((_, index) => cuts.importance[index] >= threshold), duration];
  return edges.slice(1).map((end, index) => ({ start: edges[index], end }));
}
