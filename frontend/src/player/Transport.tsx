import "./player.css";
import type { KeyboardEvent, ReactNode } from "react";
import { clock } from "../design/format";
import { IconButton } from "./Icon";
import { type Playhead, usePlayheadValue } from "./playhead";

const SPEEDS = [0.1, 0.25, 0.5, 0.75, 1, 1.5, 2];
const FRAME_RATE = 24;
const PHRASE_SECONDS = 4;
const SHORTEST_PHRASE = 0.25;

function step(playhead: Playhead, frames: number) {
  playhead.pause();
  playhead.seek((Math.round(playhead.time * FRAME_RATE) + frames) / FRAME_RATE);
}

export function toggleLoop(playhead: Playhead) {
  const start = Math.max(0, Math.min(playhead.time, playhead.duration - PHRASE_SECONDS));
  playhead.loop(playhead.range ? null : [start, Math.min(start + PHRASE_SECONDS, playhead.duration)]);
}

/** Moves the start (0) or the end (1) of the looped phrase. */
function moveEdge(playhead: Playhead, edge: 0 | 1, time: number) {
  const [start, end] = playhead.range ?? [0, playhead.duration];
  playhead.loop(
    edge
      ? [start, Math.min(Math.max(time, start + SHORTEST_PHRASE), playhead.duration)]
      : [Math.max(Math.min(time, end - SHORTEST_PHRASE), 0), end],
  );
}

/** The key handler for whatever holds a `Transport`: the keys that its buttons name, and `more` by their capitals. */
export function shortcuts(playhead: Playhead, more: Record<string, () => void> = {}) {
  const actions: typeof more = {
    " ": playhead.toggle,
    ",": () => step(playhead, -1),
    ".": () => step(playhead, 1),
    "[": () => moveEdge(playhead, 0, playhead.time),
    "]": () => moveEdge(playhead, 1, playhead.time),
    L: () => toggleLoop(playhead),
    ...more,
  };
  return (event: KeyboardEvent) => {
    const target = event.target as HTMLElement;
    // Many keyboards type brackets with AltGr or Option, and Windows reports AltGr as Ctrl and Alt.
    const modified = event.altKey ? !"[]".includes(event.key) : event.ctrlKey;
    if (modified || event.metaKey || target.matches("select")) return;
    if (event.key === " " && target.matches("button, a")) return;
    const action = actions[event.key.toUpperCase()];
    if (!action) return;
    event.preventDefault();
    action();
  };
}

export function PlayButton({ playhead }: { playhead: Playhead }) {
  const playing = usePlayheadValue(playhead, (head) => head.playing);
  return <IconButton icon={playing ? "pause" : "play"} name={playing ? "Pause" : "Play"} onClick={playhead.toggle} />;
}

/** The timeline and the buttons that drive a playhead. Children join the end of the row of buttons. */
export function Transport({ playhead, children }: { playhead: Playhead; children?: ReactNode }) {
  const speed = usePlayheadValue(playhead, (head) => head.speed);
  const looping = usePlayheadValue(playhead, (head) => head.range !== null);
  return (
    <div className="transport on-stage">
      <Timeline playhead={playhead} />
      <div className="transport-group">
        <PlayButton playhead={playhead} />
        <span className="transport-fine">
          <IconButton icon="back" name="Previous frame" shortcut="," onClick={() => step(playhead, -1)} />
          <IconButton icon="forward" name="Next frame" shortcut="." onClick={() => step(playhead, 1)} />
        </span>
        <Clock playhead={playhead} />
        <select aria-label="Speed" value={speed} onChange={(event) => playhead.setSpeed(Number(event.target.value))}>
          {SPEEDS.map((each) => (
            <option key={each} value={each}>
              {each}×
            </option>
          ))}
        </select>
        <span className="transport-fine">
          <IconButton
            icon="loop"
            name="Loop a phrase"
            shortcut="L"
            named
            pressed={looping}
            onClick={() => toggleLoop(playhead)}
          />
        </span>
      </div>
      {children && <div className="transport-group">{children}</div>}
    </div>
  );
}

export const isSpeed = (speed: number) => SPEEDS.includes(speed);

function Clock({ playhead }: { playhead: Playhead }) {
  const text = usePlayheadValue(playhead, (head) => `${clock(head.time, 1)} / ${clock(head.duration)}`);
  return <span className="transport-clock">{text}</span>;
}

function Timeline({ playhead }: { playhead: Playhead }) {
  const frame = usePlayheadValue(playhead, (head) => Math.round(head.time * FRAME_RATE));
  const duration = usePlayheadValue(playhead, (head) => head.duration);
  const range = usePlayheadValue(playhead, (head) => head.range);
  const share = (time: number) => `${Math.min(duration ? time / duration : 0, 1) * 100}%`;

  const slider = (label: string, time: number, move: (time: number) => void) => (
    <input
      type="range"
      max={Math.round(duration * FRAME_RATE)}
      value={Math.round(Math.min(time, duration) * FRAME_RATE)}
      aria-label={label}
      aria-valuetext={clock(Math.min(time, duration), 1)}
      onChange={(event) => move(event.target.valueAsNumber / FRAME_RATE)}
    />
  );
  return (
    <div className="timeline-bar">
      <div className="timeline-track">
        <span className="played" style={{ width: share(frame / FRAME_RATE) }} />
        {range && (
          <span className="phrase" style={{ left: share(range[0]), right: `calc(100% - ${share(range[1])})` }} />
        )}
      </div>
      {slider("Moment", frame / FRAME_RATE, playhead.seek)}
      {range && (
        <div className="phrase-edges">
          {slider("Start of the phrase", range[0], (time) => moveEdge(playhead, 0, time))}
          {slider("End of the phrase", range[1], (time) => moveEdge(playhead, 1, time))}
        </div>
      )}
    </div>
  );
}
