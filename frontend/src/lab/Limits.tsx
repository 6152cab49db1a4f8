import { Facts } from "../design/Page";
import type { Bench } from "./bench";

/** What the lab does not say of a recording, and why. */
export function Limits({ withheld, weakSeconds }: Pick<Bench, "withheld"> & { weakSeconds: number }) {
  const reasons = Object.values(withheld).map(({ label, reason }) => [label, reason]);
  return (
    <>
      {reasons.length > 0 && (
        <details className="lab-numbers">
          <summary>
            <span className="mark">Estimated from video</span> The lab withholds what an estimate does not support. See
            what, and why
          </summary>
          <Facts facts={Object.fromEntries(reasons)} />
        </details>
      )}
      {weakSeconds > 0 && (
        <p className="note">
          For {weakSeconds.toFixed(1)} seconds the dancer was not seen clearly. They are gaps in the lanes, and count in
          no measure.
        </p>
      )}
    </>
  );
}
