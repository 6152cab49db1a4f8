import { type ReactNode, useRef, useState } from "react";
import { CAMERAS } from "./camera";
import { IconButton } from "./Icon";
import { Stage, type StageProps } from "./Stage";
import { shortcuts, Transport } from "./Transport";
import { useMotions } from "./useMotions";

export const STANDARD_LOOK = {
  camera: "audience",
  follow: true,
  mirror: false,
  trails: false,
  ghosts: false,
  hands: false,
};
type Look = typeof STANDARD_LOOK;

const SWITCHES = [
  { setting: "hands", name: "Hands", shortcut: "H" },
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
  const hasFingers = useMotions(stage.sources).motions?.[0].hands !== undefined;
  const switches = SWITCHES.filter(({ setting }) => setting !== "hands" || hasFingers);

  function toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) element.current?.requestFullscreen();
  }

  const keys: Record<string, () => void> = { F: toggleFullScreen };
  for (const { setting, shortcut } of switches) keys[shortcut] = () => change({ [setting]: !look[setting] });

  return (
    <section
      ref={element}
      className="player on-stage"
      aria-label={`Player: ${stage.label}`}
      onKeyDown={shortcuts(playhead, keys)}
    >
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
        {switches.map(({ setting, ...button }) => (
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
