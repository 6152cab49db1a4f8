import type { ReactNode } from "react";
import type { Schemas } from "../api/client";
import { capitalised } from "../design/format";
import { percent } from "./bench";

/** The numbers behind a panel's plain words, and their downloads by name. */
export function Numbers({
  downloads,
  children,
}: {
  downloads: Record<string, string | undefined>;
  children?: ReactNode;
}) {
  return (
    <details className="lab-numbers">
      <summary>The numbers</summary>
      <div className="stack">
        {children}
        <p className="row">
          {Object.entries(downloads)
            .filter(([, href]) => href)
            .map(([name, href]) => (
              <a key={name} className="button small" href={href} download>
                {name} (CSV)
              </a>
            ))}
        </p>
      </div>
    </details>
  );
}

/** A named place between two ends, with a remark. `share` runs from 0 to 1. */
export function Gauge(props: { name: string; low: string; high: string; share: number | null; children?: ReactNode }) {
  return (
    <div className="lab-gauge">
      <strong>{props.name}</strong>
      <span>{props.low}</span>
      <span className="lab-track">{props.share !== null && <i style={{ left: percent(props.share) }} />}</span>
      <span>{props.high}</span>
      <small>{props.children}</small>
    </div>
  );
}

type Pairs = Record<string, Schemas["Synchronization"] | null>;

/** Event synchronization of each pair, and which of its two `sides` tends to come first. */
export function Together({ pairs, sides }: { pairs: Pairs; sides: [string, string] }) {
  const leader = ({ index, lead }: Schemas["Synchronization"]) =>
    Math.abs(lead) > index / 3 ? `${sides[lead > 0 ? 0 : 1]} tends to come first` : "neither leads";
  return (
    <div>
      {Object.entries(pairs).map(([name, pair]) => (
        <Gauge key={name} name={capitalised(name)} low="Apart" high="Together" share={pair?.index ?? null}>
          {pair ? `${percent(pair.index)} of accents are paired; ${leader(pair)}` : "Not measurable: too few accents"}
        </Gauge>
      ))}
    </div>
  );
}

export function ClassTable({
  matrix,
  rows,
  columns,
}: {
  matrix: Schemas["ClassMatrix"];
  rows: string;
  columns: string;
}) {
  const { classes, scores } = matrix;
  return (
    <table>
      <caption className="note">
        How exactly accents coincide, within and between kinds: {rows} in rows, {columns} in columns (multi-event-class
        synchronization).
      </caption>
      <thead>
        <tr>
          <td />
          {classes.map((name) => (
            <th key={name}>{capitalised(name)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {classes.map((name, row) => (
          <tr key={name}>
            <th scope="row">{capitalised(name)}</th>
            {classes.map((other, column) => (
              <td key={other}>{scores[row][column]?.toFixed(2) ?? "–"}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
