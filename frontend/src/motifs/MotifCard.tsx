import { Link } from "wouter";
import type { Schemas } from "../api/client";
import { caption, count } from "../design/format";
import { Terms } from "../design/Terms";
import { useDanceColours } from "../design/useDanceColours";
import { Moment } from "../moments/Troupe";

const firstFew = (uses: Schemas["Use"][], total: number) =>
  uses
    .slice(0, 2)
    .map((use) => use.label)
    .join(", ") + (total > 2 ? ` and ${total - 2} more` : "");

export function MotifCard({ motif }: { motif: Schemas["Motif"] }) {
  const colourOf = useDanceColours();
  return (
    <li className="card">
      {motif.examples[0] && <Moment {...motif.examples[0]} />}
      <div className="motif-bar" aria-hidden>
        {motif.dances.map(({ value, label, share }) => (
          <span key={value} title={label} style={{ width: `${100 * share}%`, background: colourOf(value) }} />
        ))}
      </div>
      <Link href={`/motifs/${motif.aspect}-${motif.number}`} className="card-title">
        Motif {motif.number}
      </Link>
      <p className="note">{firstFew(motif.dances, motif.dance_count)}</p>
      <p className="note">
        {caption(firstFew(motif.countries, motif.country_count), count(motif.recordings, "performance"))}
      </p>
      {motif.examples[0] && <Terms dancers={[motif.examples[0].recording]} />}
    </li>
  );
}
