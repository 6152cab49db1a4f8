import type { Schemas } from "../../api/client";
import { Accompaniment } from "../../player/Accompaniment";
import type { Overlay } from "../../player/marks";
import { Player, STANDARD_LOOK } from "../../player/Player";
import type { Playhead } from "../../player/playhead";
import { useViewState } from "../../shell/useViewState";
import { staging } from "./staging";

type Recording = Schemas["RecordingDetail"];

export const accompaniments = (recording: Recording) =>
  recording.attachments.filter(({ in_place, media_type }) => in_place && /^(audio|video)\//.test(media_type));

export const usePerformanceView = () => useViewState({ ...STANDARD_LOOK, alone: false, media: "" });

/** A recording's player, with its partners and its music, as the address asks for them. */
export function Performance({
  recording,
  playhead,
  overlay,
}: {
  recording: Recording;
  playhead: Playhead;
  overlay?: Overlay;
}) {
  const [{ alone, media, ...look }, setView] = usePerformanceView();
  const played = accompaniments(recording).find(({ id }) => id === media) ?? accompaniments(recording)[0];
  return (
    <Player
      {...staging(recording, alone)}
      playhead={playhead}
      overlay={overlay}
      look={look}
      onLook={(changes) => setView(changes, { replace: true })}
    >
      {played && (
        <Accompaniment
          key={played.id}
          playhead={playhead}
          url={played.url}
          title={played.title || played.kind}
          video={played.media_type.startsWith("video/")}
          offset={played.offset}
        />
      )}
    </Player>
  );
}
