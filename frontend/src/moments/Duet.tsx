import "./moments.css";
import type { ReactNode } from "react";
import { SyntheticMark } from "../design/cards";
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
