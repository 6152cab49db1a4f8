import "./moments.css";
import type { ReactNode } from "react";
import { SyntheticMark } from "../design/cards";
import type { Playhead } from "../player/playhead";
import { Stage, type StageProps } from "../player/Stage";
import { Transport } from "../player/Transport";

/** Stages side by side, over the controls of the playhead that leads them. */
export function Duet({ playhead, children }: { playhead: Playhead; children: ReactNode }) {
  return (
    <section className="duet on-stage" aria-label="Dancers side by side">
      <div className="duet-stages">{children}</div>
      <Transport playhead={playhead} />
    </section>
  );
}

/** One side of a duet. Its children are its caption. */
export function Side({ synthetic, children, ...stage }: StageProps & { synthetic?: boolean; children: ReactNode }) {
  return (
    <figure className="duet-side">
      <div className="duet-stage">
        <Stage trails {...stage} />
        {synthetic && <SyntheticMark />}
      </div>
      <figcaption>{children}</figcaption>
    </figure>
  );
}
