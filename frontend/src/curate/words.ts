import { caption, count } from "../design/format";
import type { Kind, Named, Row } from "./requests";

export const NOUNS: Record<Kind, string> = {
  recordings: "recording",
  dances: "dance",
  performers: "performer",
  performances: "performance",
  rigs: "capture rig",
};
export const STATUSES = { draft: "Draft", published: "Published", withdrawn: "Withdrawn" };

export const nameOf = (record: Named) => record.name || ("title" in record && record.title) || "Unnamed performance";

/** What tells a record from others of its name. */
export const about = (record: Named) =>
  caption(
    "country" in record && caption(record.country, record.region),
    "pseudonym" in record && caption(record.pseudonym && `shown as ${record.pseudonym}`, record.nationality),
    "system" in record && record.system,
    count(record.recordings, "recording"),
  );

/** What the workshop calls a recording. Visitors never see a file's name. */
export const titleOf = (row: Row) => row.title || row.file_name || row.shown_title;

export const untitled = (row: Row) => !row.title && `No title: visitors see “${row.shown_title}”`;

export const moment = (time: string) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function fileSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export const howMany = (items: unknown[]) => items.length.toLocaleString("en");

export const spoken = (key: string) => key.replaceAll("_", " ");
