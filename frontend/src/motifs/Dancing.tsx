import "./motifs.css";
import { type ReactNode, useState } from "react";
import { prefersStillness } from "../design/media";
import { Troupe } from "../moments/Troupe";

/** Tiles that dance, under a row of controls that ends in the button which stops them. */
export function Dancing({ controls, children }: { controls?: ReactNode; children: ReactNode }) {
  const [paused, setPaused] = useState(prefersStillness);
  return (
    <div className="motifs">
      <div className="motifs-controls">
        {controls}
        <button type="button" className="button small" onClick={() => setPaused(!paused)}>
          {paused ? "Let them dance" : "Hold them still"}
        </button>
      </div>
      <Troupe paused={paused}>{children}</Troupe>
    </div>
  );
}
