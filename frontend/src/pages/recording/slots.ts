import type { Schemas } from "../../api/client";
import type { Overlay } from "../../player/marks";
import type { Playhead } from "../../player/playhead";

/** What a recording's page gives to each of its additions. */
export interface AdditionProps {
  recording: Schemas["RecordingDetail"];
  /** A draft's preview token, to be passed on to the API. */
  preview?: string;
  playhead: Playhead;
  /** Draws on the stage until it is called again. */
  setOverlay: (overlay: Overlay | undefined) => void;
}
