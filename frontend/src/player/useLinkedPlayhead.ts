import { useEffect } from "react";
import { roundTime } from "../design/format";
import { prefersStillness } from "../design/media";
import { useViewState } from "../shell/useViewState";
import { type Playhead, usePlayhead } from "./playhead";
import { isSpeed } from "./Transport";

const NO_MOMENT = -1;
const SETTLE_MILLISECONDS = 200;

const viewOf = ({ playing, time, range, speed }: Playhead) => ({
  t: playing ? NO_MOMENT : roundTime(time),
  start: roundTime(range?.[0] ?? 0),
  end: roundTime(range?.[1] ?? 0),
  speed,
});

/** A playhead kept in the address: `t` is the moment it is paused at, `start` and `end` its loop, and `speed`. */
export function useLinkedPlayhead(): Playhead {
  const playhead = usePlayhead();
  const [{ t, start, end, speed }, setView] = useViewState({ t: NO_MOMENT, start: 0, end: 0, speed: 1 });

  useEffect(() => {
    const shown = viewOf(playhead);
    if (speed !== shown.speed) playhead.setSpeed(isSpeed(speed) ? speed : 1);
    if (start !== shown.start || end !== shown.end) playhead.loop([start, end]);
    if (t === shown.t) return;
    if (t >= 0) playhead.seek(t);
    if (t >= 0 || prefersStillness()) playhead.pause();
    else playhead.play();
  }, [playhead, t, start, end, speed]);

  useEffect(() => {
    let timer: number | undefined;
    let known = JSON.stringify(viewOf(playhead));
    const stop = playhead.subscribe(() => {
      const view = viewOf(playhead);
      if (JSON.stringify(view) === known) return;
      known = JSON.stringify(view);
      clearTimeout(timer);
      timer = window.setTimeout(() => setView(view, { replace: true }), SETTLE_MILLISECONDS);
    });
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [playhead, setView]);
  return playhead;
}
