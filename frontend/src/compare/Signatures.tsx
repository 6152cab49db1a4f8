import type { Schemas } from "../api/client";
import { Facts } from "../design/Page";
import { heat } from "./heat";

const CELLS = 120;
const ASPECTS = { motion: "Motion: which steps", style: "Style: in what manner" } as const;

export function Signatures({ comparison }: { comparison: Schemas["Comparison"] }) {
  return (
    <div className="columns">
      {(Object.keys(ASPECTS) as (keyof typeof ASPECTS)[]).map((aspect) => {
        const { first_signature, second_signature, motif_order, distance, emd, overlap } = comparison[aspect];
        const strips = [first_signature, second_signature].map((each) => heat(each, motif_order, CELLS));
        const hottest = Math.max(...strips.flat());
        return (
          <div key={aspect} className="stack compare-signature">
            <h3>{ASPECTS[aspect]}</h3>
            <div>
              <p className="note">{comparison.first.title}</p>
              {strips.map((strip, side) => (
                <svg
                  key={side}
                  role="img"
                  aria-label={`The ${aspect} signature of ${(side ? comparison.second : comparison.first).title}`}
                  viewBox={`0 0 ${strip.length} 1`}
                  preserveAspectRatio="none"
                >
                  {[...strip.entries()].map(
                    ([cell, weight]) =>
                      weight > 0 && (
                        <rect key={cell} x={cell} width={1} height={1} opacity={Math.sqrt(weight / hottest)} />
                      ),
                  )}
                </svg>
              ))}
              <p className="note">{comparison.second.title}</p>
            </div>
            <details>
              <summary className="note">The numbers</summary>
              <Facts
                facts={{
                  "In common": `${(100 * overlap).toFixed(0)}% of the signatures`,
                  Distance: `${distance.toFixed(3)}, where 0 is the same and about 1 unrelated`,
                  "Earth Mover’s Distance": emd.toFixed(3),
                }}
              />
            </details>
          </div>
        );
      })}
    </div>
  );
}
