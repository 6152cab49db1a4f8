import "./player.css";
import { type PointerEvent, type ReactNode, useEffect, useRef } from "react";
import type { Playhead } from "./playhead";
import { clamp } from "./vectors";

/**
 * A picture whose width spans `duration` seconds, under a cursor that follows the playhead. Pressing it seeks; by
 * keyboard, the player's own timeline does. `offset` is as for a stage.
 */
export function Lane(props: { playhead: Playhead; duration: number; offset?: number; children: ReactNode }) {
  const { playhead, duration, offset = 0 } = props;
  const cursor = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    const place = () =>
      cursor.current?.style.setProperty("left", `${clamp((playhead.time + offset) / duration, 0, 1) * 100}%`);
    place();
    return playhead.subscribe(place);
  }, [playhead, duration, offset]);

  function seek(event: PointerEvent) {
    if (event.buttons !== 1) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    playhead.seek(((event.clientX - left) / width) * duration - offset);
  }
  return (
    <div className="lane" onPointerDown={seek} onPointerMove={seek}>
      {props.children}
      <span ref={cursor} className="lane-cursor" />
    </div>
  );
}
