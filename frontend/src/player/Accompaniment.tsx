import { type RefObject, useEffect, useRef, useState } from "react";
import { IconButton } from "./Icon";
import type { Playhead } from "./playhead";
import { clamp } from "./vectors";

/** Seconds of drift past which the media jumps. Less is made up by bending its speed, which cannot be heard. */
const JUMP = 0.25;
const HALF_A_FRAME = 0.02;
const PLAYABLE_RATES = [1 / 16, 16] as const;

function follow(media: HTMLMediaElement, playhead: Playhead, offset: number, pace: number) {
  if (!media.readyState) return;
  const wanted = pace * playhead.time + offset;
  const sounding =
    playhead.playing && playhead.duration > 0 && wanted >= 0 && wanted < media.duration && !document.hidden;
  const behind = clamp(wanted, 0, media.duration) - media.currentTime;
  if (!media.seeking && Math.abs(behind) > (sounding && !media.paused ? JUMP : HALF_A_FRAME))
    media.currentTime += behind;
  const bend = Math.abs(behind) > 2 * HALF_A_FRAME ? Math.sign(behind) * 0.08 : 0;
  const rate = clamp(pace * playhead.speed * (1 + bend), ...PLAYABLE_RATES);
  if (media.playbackRate !== rate) media.playbackRate = rate;
  if (!sounding) media.pause();
  // A pause that comes before playing has begun rejects the promise, and is no fault.
  else if (media.paused && !media.ended) media.play().catch(() => {});
}

/** Holds a media element at the second `offset + pace * time` of its file. */
export function useKeepingTime(
  element: RefObject<HTMLMediaElement | null>,
  playhead: Playhead,
  offset: number,
  pace = 1,
) {
  useEffect(() => {
    const media = element.current;
    if (!media) return;
    const keepTime = () => follow(media, playhead, offset, pace);
    const stop = new AbortController();
    for (const event of ["loadedmetadata", "seeked"]) media.addEventListener(event, keepTime, stop);
    document.addEventListener("visibilitychange", keepTime, stop);
    stop.signal.onabort = playhead.subscribe(keepTime);
    return () => stop.abort();
  }, [element, playhead, offset, pace]);
}

interface AccompanimentProps {
  playhead: Playhead;
  url: string;
  title: string;
  video: boolean;
  /** The time in the file at which the dancer's motion begins. */
  offset: number;
}

/** Music or a video that keeps time with the dancer. It is silent until the visitor asks for sound. */
export function Accompaniment({ playhead, url, title, video, offset }: AccompanimentProps) {
  const element = useRef<HTMLVideoElement>(null);
  const [muted, setMuted] = useState(true);
  const [failed, setFailed] = useState(false);
  useKeepingTime(element, playhead, offset);

  if (failed) return <p className="accompaniment note">This browser cannot play “{title}”.</p>;
  return (
    <div className="accompaniment">
      <video
        ref={element}
        src={url}
        aria-label={title}
        hidden={!video}
        muted={muted}
        playsInline
        preload="auto"
        onError={() => setFailed(true)}
      />
      <IconButton icon="sound" name="Sound" named pressed={!muted} onClick={() => setMuted(!muted)} />
    </div>
  );
}
