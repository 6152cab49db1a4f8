import type { Schemas } from "../../api/client";

/** What a stage needs to show a recording, with its partners unless it is to dance `alone`. */
export function staging(recording: Schemas["RecordingDetail"], alone = false) {
  return {
    sources: [recording, ...(alone ? [] : recording.partners)].map((dancer) => dancer.motion_url),
    poster: recording.poster_url,
    label: recording.title,
  };
}
