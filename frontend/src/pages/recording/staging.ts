import type { Schemas } from "../../api/client";
import { dancerName } from "../../design/Terms";

type Summary = Schemas["RecordingSummary"];
type Detail = Schemas["RecordingDetail"];
type Performing = { motion_url: string | null; start: number };

/** Up to this many dancers, a camera that follows one keeps the others in view. */
export const COUPLE = 2;

const inOrder = new Intl.Collator("en", { numeric: true }).compare;

/** By title first, as the further dancers of a file are numbered there. */
export const byTitle = (a: Summary, b: Summary) =>
  inOrder(a.title, b.title) || inOrder(dancerName(a), dancerName(b)) || inOrder(a.id, b.id);

export const castOf = (recording: Detail) => [recording, ...recording.partners.toSorted(byTitle)];

/** A page is marked if any of its dancers is. */
export const marksOfPage = (recording: Detail) => ({
  synthetic: castOf(recording).some((dancer) => dancer.synthetic),
  estimated: castOf(recording).some((dancer) => dancer.estimated),
  status: recording.status,
});

/** Dancers of one performance, on its clock. */
export function together(dancers: Performing[]) {
  return {
    sources: dancers.flatMap(({ motion_url }) => motion_url ?? []),
    starts: dancers.flatMap(({ motion_url, start }) => (motion_url ? start : [])),
  };
}

/** What a stage needs to show a recording: with its partners, unless it is `alone` or they share no space. */
export function staging(recording: Detail, alone = !recording.shared_space) {
  const { poster_url, title } = (!alone && recording.group) || recording;
  return { ...together(alone ? [recording] : castOf(recording)), poster: poster_url, label: title };
}
