import { useEffect, useState, useSyncExternalStore } from "react";
import { prefersStillness } from "../design/media";
import { clamp } from "./vectors";

/** Start and end, in seconds. */
export type Range = [start: number, end: number];

/** The clock that stages, lanes and music share. It loops, and stands still until something has a length. */
export class Playhead {
  time = 0;
  duration = 0;
  playing = false;
  speed = 1;
  range: Range | null = null;

  private readonly listeners = new Set<() => void>();
  private readonly lengths = new Set<{ seconds: number }>();
  private request = 0;
  private tickedAt: number | undefined;

  /** Calls `listener` at every change, which is every frame while playing. Returns the way to stop. */
  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  /** Makes the playhead at least this long, until the returned function is called. */
  cover(seconds: number) {
    const length = { seconds };
    const measure = () => this.change({ duration: Math.max(0, ...[...this.lengths].map((each) => each.seconds)) });
    this.lengths.add(length);
    measure();
    return () => {
      this.lengths.delete(length);
      measure();
    };
  }

  play = () => this.change({ playing: true });
  pause = () => this.change({ playing: false });
  toggle = () => this.change({ playing: !this.playing });
  setSpeed = (speed: number) => this.change({ speed });

  seek = (time: number) => this.change({ time: Math.max(0, time) });

  /** Loops over a range, or over everything if it is null. */
  loop = (range: Range | null) => {
    const valid = range && range[1] > range[0] ? range : null;
    this.change({ range: valid, time: valid && (this.time < valid[0] || this.time > valid[1]) ? valid[0] : this.time });
  };

  /** Moves on by so many seconds of real time. */
  advance(seconds: number) {
    const end = Math.min(this.range?.[1] ?? this.duration, this.duration);
    const start = this.range && this.range[0] < end ? Math.max(0, this.range[0]) : 0;
    const from = this.time < start || this.time > end ? start : this.time;
    this.change({ time: start + ((from - start + seconds * this.speed) % (end - start)) });
  }

  private change(changes: Partial<Playhead>) {
    Object.assign(this, changes);
    if (this.duration) this.time = clamp(this.time, 0, this.duration);
    if (this.playing && this.duration) {
      this.request ||= requestAnimationFrame(this.tick);
    } else if (this.request) {
      cancelAnimationFrame(this.request);
      this.request = 0;
      this.tickedAt = undefined;
    }
    for (const listener of this.listeners) listener();
  }

  private tick = (now: number) => {
    const elapsed = (now - (this.tickedAt ?? now)) / 1000;
    this.tickedAt = now;
    this.request = requestAnimationFrame(this.tick);
    // A hidden tab gets no frames: the dance goes on from where the visitor left it.
    this.advance(Math.min(elapsed, 1));
  };
}

/** A playhead of this component's own. With `autoplay` it starts at once, unless the visitor prefers stillness. */
export function usePlayhead({ autoplay = false } = {}): Playhead {
  const [playhead] = useState(() => new Playhead());
  useEffect(() => {
    if (autoplay && !prefersStillness()) playhead.play();
    return playhead.pause;
  }, [playhead, autoplay]);
  return playhead;
}

/** One of a playhead's values, kept current: `usePlayheadValue(playhead, (head) => Math.floor(head.time * 24))`. */
export function usePlayheadValue<T>(playhead: Playhead, pick: (playhead: Playhead) => T): T {
  return useSyncExternalStore(playhead.subscribe, () => pick(playhead));
}
