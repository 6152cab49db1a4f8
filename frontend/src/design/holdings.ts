import type { Schemas } from "../api/client";

type Holds = Schemas["RecordingSummary"]["holds"];

const NAMES: Record<Holds[number], string> = {
  motion: "motion",
  video: "film",
  audio: "sound",
  image: "photographs",
  notation: "notation",
};

/** "film and sound", for a record that holds those. */
export const holdingsOf = (holds: Holds) =>
  new Intl.ListFormat("en-GB").format(holds.map((kind) => NAMES[kind])) || "catalogue record";
