import "./moments.css";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client";
import { Marks } from "../design/cards";
import { Terms } from "../design/Terms";
import type { Playhead } from "../player/playhead";
import { Stage, type StageProps } from "../player/Stage";
import { shortcuts, Transport } from "../player/Transport";

/** Stages side by side, over the controls of the playhead that leads them. */
export function Duet({ playhead, children }: { playhead: Playhead; children: ReactNode }) {
  return (
    <section className="duet on-stage" aria-label="Dancers side by side" onKeyDown={shortcuts(playhead)}>
      <div className="duet-stages">{children}</div>
      <Transport playhead={playhead} />
    </section>
  );
}

type SideProps = StageProps & { recording?: Schemas["RecordingSummary"]; children: ReactNode };

/** One side of a duet: a recording, or the visitor's own capture. Its children are its caption. */
export function Side({ recording, children, ...stage }: SideProps) {
  return (
    <figure className="duet-side">
      <div className="duet-stage">
        <Stage trails poster={recording?.poster_url} {...stage} />
        {recording && <Marks of={recording} />}
      </div>
      <figcaption>
        {children}
        {recording && <Terms dancers={[recording]} />}
      </figcaption>
    </figure>
  );
}

/** The title of a card that chooses what the page's duet shows. */
export function DuetChoice({
  chosen,
  onChoose,
  children,
}: {
  chosen: boolean;
  onChoose: () => void;
  children: string;
}) {
  function choose() {
    onChoose();
    document.querySelector(".duet")?.scrollIntoView({ block: "nearest" });
  }
  return (
    <button type="button" className="card-title" aria-pressed={chosen} onClick={choose}>
      {children}
    </button>
  );
}
