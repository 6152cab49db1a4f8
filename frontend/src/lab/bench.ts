import type { Schemas } from "../api/client";
import type { operations } from "../api/schema";
import type { Playhead } from "../player/playhead";
import type { Span } from "./series";

/** What every panel of the lab is given. */
export interface Bench {
  recording: Schemas["RecordingDetail"];
  preview?: string;
  playhead: Playhead;
  qualities: Schemas["Qualities"];
  standings: Schemas["Standing"][];
  withheld: Schemas["Lab"]["withheld"];
  /** The part of the recording that the lanes show. */
  span: Span;
}

/** The parameters of a route under the recording. */
export function about<Query extends object>(
  { recording, preview }: { recording: { id: string }; preview?: string },
  query: Query,
) {
  return { params: { path: { id: recording.id }, query: { ...query, preview } } };
}

export function address(path: string, query: Record<string, string | number | undefined>): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return `/api/v1/${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

export const percent = (share: number) => `${Math.round(share * 100)}%`;

/** `left_hand_tip` is "left hand", and `left_toe` the ball of the "left foot". */
export const spoken = (name: string) => name.replace("hand_tip", "hand").replace(/toe$/, "foot").replaceAll("_", " ");

type Table = NonNullable<operations["download_qualities"]["parameters"]["query"]>["table"];

/** The address of a table, if the recording's rights let visitors download it. */
export const sheet = ({ recording, preview }: Bench, table: Table) =>
  recording.downloads.length ? address(`recordings/${recording.id}/qualities.csv`, { table, preview }) : undefined;
