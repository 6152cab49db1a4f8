import type { Kind, Named } from "./requests";

export const NOUNS: Record<Kind, string> = {
  recordings: "recording",
  dances: "dance",
  performers: "performer",
  performances: "performance",
  rigs: "capture rig",
};
export const STATUSES = { draft: "Draft", published: "Published", withdrawn: "Withdrawn" };

export const nameOf = (record: Named) => record.name || ("title" in record && record.title) || "Unnamed performance";

export const moment = (time: string) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function fileSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export const howMany = (items: unknown[]) => items.length.toLocaleString("en");

export const spoken = (key: string) => key.replaceAll("_", " ");
