import "./filming.css";
import { type CSSProperties, type ReactNode, useRef, useState } from "react";
import { useKeepingTime } from "../player/Accompaniment";
import { type Playhead, usePlayheadValue } from "../player/playhead";
import { clamp } from "../player/vectors";
import { type Drawing, drawing, type Pose, UNIT } from "./pose";

export interface ScreenProps {
  film: { url: string; offset: number; pace: number; dancer: number };
  playhead: Playhead;
  pose?: Pose;
  muted?: boolean;
  /** What to put above a person's head. People count from 1. */
  above?: (person: number) => ReactNode;
}

/** A film that keeps time with a playhead, and the pose that was found in it. */
export function Screen({ film, playhead, pose, muted = true, above }: ScreenProps) {
  const element = useRef<HTMLVideoElement>(null);
  const [aspect, setAspect] = useState(16 / 9);
  const [failed, setFailed] = useState(false);
  const [, setSettledAt] = useState(0);
  useKeepingTime(element, playhead, film.offset, film.pace);
  usePlayheadValue(playhead, (head) => pose && Math.floor(head.time * 2 * pose.frame_rate));

  if (failed) return <p className="note">This browser cannot play the film.</p>;
  // The film may lag behind the playhead, and the pose must lie on the picture that is there.
  const time = (element.current?.currentTime ?? 0) - film.offset;
  const people = pose ? Array.from({ length: pose.people }, (_, person) => drawing(pose, person, time)) : [];
  return (
    <div className="film-screen" style={{ "--aspect": aspect } as CSSProperties}>
      <video
        ref={element}
        src={film.url}
        aria-label="The film"
        muted={muted}
        playsInline
        preload="auto"
        onLoadedMetadata={({ currentTarget }) => setAspect(currentTarget.videoWidth / currentTarget.videoHeight || 1)}
        onSeeked={({ currentTarget }) => setSettledAt(currentTarget.currentTime)}
        onError={() => setFailed(true)}
      />
      {pose && (
        <svg viewBox={`0 0 ${UNIT} ${UNIT}`} preserveAspectRatio="none" role="img" aria-label="The found pose">
          {[...people.entries()].map(([person, { seen, guessed }]) => (
            <g key={person} data-own={person + 1 === film.dancer}>
              <path d={seen} />
              <path d={guessed} className="film-guessed" />
            </g>
          ))}
        </svg>
      )}
      {above &&
        [...people.entries()].map(
          ([person, { top }]) =>
            top && (
              <span key={person} className="film-above" style={place(top)}>
                {above(person + 1)}
              </span>
            ),
        )}
    </div>
  );
}

function place([x, y]: NonNullable<Drawing["top"]>): CSSProperties {
  return { left: `${clamp((100 * x) / UNIT, 5, 95)}%`, top: `max(2.4rem, ${Math.min((100 * y) / UNIT - 4, 95)}%)` };
}
