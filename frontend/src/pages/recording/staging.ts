import type { Schemas } from "../../api/client";

type Performing = { motion_url: string; start: number };

export const castOf = (recording: Schemas["RecordingDetail"]) => [recording, ...recording.partners];

/** Dancers of one performance, on its clock. */
export const together = (dancers: Performing[]) => ({
  sources: dancers.map((dancer) => dancer.motion_url),
  starts: dancers.map((dancer) => dancer.start),
});

/** What a stage needs to show a recording, with its partners unless it is to dance `alone`. */
export function staging(recording: Schemas["RecordingDetail"], alone = false) {
  return { ...together(alone ? [recording] : castOf(recording)), poster: recording.poster_url, label: recording.title };
}
