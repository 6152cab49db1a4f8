import { type ComponentType, lazy } from "react";
import type { Schemas } from "../../api/client";
import type { Overlay } from "../../player/marks";
import type { Playhead } from "../../player/playhead";

export interface AdditionProps {
  recording: Schemas["RecordingDetail"];
  /** A draft's preview token, to be passed on to the API. */
  preview?: string;
  playhead: Playhead;
  /** Draws on the stage until it is called again. */
  setOverlay: (overlay: Overlay | undefined) => void;
}

/** What other subjects add to a recording's page, each as `lazy(() => import(...))`. */
export const additions: Record<"underPlayer" | "besideRecord", ComponentType<AdditionProps>[]> = {
  underPlayer: [lazy(() => import("../../lab/Lab"))],
  besideRecord: [lazy(() => import("../../exchange/CiteAndEmbed"))],
};
