import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { CAMERAS } from "./camera";
import { IconButton } from "./Icon";
import { Stage, type StageProps } from "./Stage";
import { moveEdge, step, Transport, toggleLoop } from "./Transport";

export const STANDARD_LOOK = { camera: "audience", follow: true, mirror: false, trails: false, ghosts: false };
export type Look = typeof STANDARD_LOOK;

const SWITCHES = [
  { setting: "trails", name: "Trails", shortcut: "T" },
  { setting: "ghosts", name: "Ghost poses", shortcut: "G" },
  { setting: "mirror", name: "Mirror", shortcut: "M" },
  { setting: "follow", name: "Follow", shortcut: "C" },
] as const;

interface PlayerProps extends Omit<StageProps, keyof Look | "inert"> {
  /** Give both to keep the camera and its switches elsewhere, such as in the address. */
  look?: Look;
  onLook?: (changes: Partial<Look>) => void;
  /** Laid over the stage: a caption, a video. */
  children?: ReactNode;
}

/** A stage with all of its controls. Its height is the CSS variable `--stage-height`. */
export function Player({ look: givenLook, onLook, children, ...stage }: PlayerProps) {
  const { playhead } = stage;
  const [ownLook, setOwnLook] = useState(STANDARD_LOOK);
  const look = givenLook ?? ownLook;
  const change = onLook ?? ((changes: Partial<Look>) => setOwnLook({ ...look, ...changes }));
  const element = useRef<HTMLElement>(null);

  function toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) element.current?.requestFullscreen();
  }

  function onKeyDown(event: KeyboardEvent) {
    const target = event.target as HTMLElement;
    if (event.ctrlKey || event.metaKey || event.altKey || target.matches("select")) return;
    if (event.key === " " && target.matches("button, a")) return;
    const actions: Record<string, () => void> = {
      " ": playhead.toggle,
      ",": () => step(playhead, -1),
      ".": () => step(playhead, 1),
      "[": () => moveEdge(playhead, 0, playhead.time),
      "]": () => moveEdge(playhead, 1, playhead.time),
      L: () => toggleLoop(playhead),
      F: toggleFullScreen,
    };
    for (const { setting, shortcut } of SWITCHES) actions[shortcut] = () => change({ [setting]: !look[setting] });
    const action = actions[event.key.toUpperCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }

  return (
    <section ref={element} className="player on-stage" aria-label={`Player: ${stage.label}`} onKeyDown={onKeyDown}>
      <div className="player-stage">
        <Stage {...stage} {...look} />
        {children}
      </div>
      <Transport playhead={playhead}>
        <select aria-label="Camera" value={look.camera} onChange={(event) => change({ camera: event.target.value })}>
          {Object.entries(CAMERAS).map(([camera, { name }]) => (
            <option key={camera} value={camera}>
              {name}
            </option>
          ))}
        </select>
        {SWITCHES.map(({ setting, ...button }) => (
          <IconButton
            key={setting}
            {...button}
            icon={setting}
            named
            pressed={look[setting]}
            onClick={() => change({ [setting]: !look[setting] })}
          />
        ))}
        {document.fullscreenEnabled && (
          <IconButton icon="screen" name="Full screen" shortcut="F" onClick={toggleFullScreen} />
        )}
      </Transport>
    </section>
  );
}
