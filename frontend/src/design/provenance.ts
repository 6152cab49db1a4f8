/** What says where a recording's motion comes from. */
export interface Origin {
  synthetic?: boolean;
  estimated?: boolean;
}

const SYNTHETIC = {
  label: "Synthetic study",
  notice: "A synthetic study, made by a program. It documents no person's dancing.",
};
const ESTIMATED = {
  label: "Estimated from video",
  notice: "Motion estimated from video by a program. It is less exact than a capture.",
};

/** The one mark of motion that was not captured from a person. */
export const markOf = (of?: Origin) => (of?.synthetic ? SYNTHETIC : of?.estimated ? ESTIMATED : undefined);

export const provenanceOf = (of?: Origin) => markOf(of)?.label;
