import type { Schemas } from "../../api/client";
import { SourceFilm } from "../../filming/Beside";
import { Accompaniment } from "../../player/Accompaniment";
import type { Overlay } from "../../player/marks";
import { Player, STANDARD_LOOK } from "../../player/Player";
import type { Playhead } from "../../player/playhead";
import { figureColour } from "../../player/Stage";
import { useViewState } from "../../shell/useViewState";
import { COUPLE, castOf, staging } from "./staging";

type Recording = Schemas["RecordingDetail"];

export const accompaniments = (recording: Recording) =>
  recording.attachments.filter(({ in_place, media_type }) => in_place && /^(audio|video)\//.test(media_type));

/** Only the page's own dancer is ivory. The partners share the other colours. */
export const colourOfDancer = (index: number) => figureColour(index && 1 + ((index - 1) % 4));

export function usePerformanceView({ shared_space, partners }: Recording) {
  const follow = !shared_space || partners.length < COUPLE;
  return useViewState({ ...STANDARD_LOOK, follow, alone: !shared_space, media: "" });
}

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
  const [{ alone, media, ...look }, setView] = usePerformanceView(recording);
  const played = accompaniments(recording).find(({ id }) => id === media) ?? accompaniments(recording)[0];
  return (
    <Player
      {...staging(recording, alone)}
      playhead={playhead}
      colours={castOf(recording).map((_, index) => colourOfDancer(index))}
      overlay={overlay}
      look={look}
      onLook={(changes) => setView(changes, { replace: true })}
    >
      <SourceFilm recording={recording} playhead={playhead} />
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
