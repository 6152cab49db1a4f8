import type { Schemas } from "../api/client";
import { Legend } from "../design/Legend";
import { Facts } from "../design/Page";
import { type Bench, percent, sheet } from "./bench";
import { Gauge, Numbers } from "./parts";

type Standing = Schemas["Standing"];

const GROUPS = [
  { component: null, title: "Qualities", meaning: "What the other views measure, over the whole dance." },
  { component: "body", title: "Body", meaning: "How the dancer stands and carries the limbs." },
  { component: "effort", title: "Effort", meaning: "Laban's four attitudes: to space, weight, time and flow." },
  { component: "shape", title: "Shape", meaning: "How much room the body takes, and how much that changes." },
  { component: "space", title: "Space", meaning: "How the dance uses the floor." },
];

/** The word for the third of the collection in which a recording lies, unless that is the middle. */
export function leaning({ rank, low, high }: Standing): string | undefined {
  if (rank !== null && Math.abs(rank - 0.5) > 1 / 6) return rank < 0.5 ? low : high;
}

const amount = ({ value, unit }: Standing) => `${Number(value.toPrecision(3))} ${unit}`;

function remark(standing: Standing): string {
  const { rank } = standing;
  if (rank === null) return amount(standing);
  const word = leaning(standing);
  return word ? `${word}: more so than ${percent(Math.max(rank, 1 - rank))} of the others` : "Like most";
}

export function Profile(bench: Bench) {
  const { standings } = bench;
  return (
    <>
      <Legend>
        {standings.some(({ rank }) => rank !== null)
          ? "Each dot places this recording among all the others in the museum: the middle of a line is the middle of the collection."
          : "The museum holds too few recordings to place this one among them, so only its own values are given."}
      </Legend>
      {GROUPS.filter((group) => standings.some(({ component }) => component === group.component)).map(
        ({ component, title, meaning }) => (
          <div key={title}>
            <div className="lab-heading">
              <h3>{title}</h3>
              <span className="note">{meaning}</span>
            </div>
            {standings
              .filter((standing) => standing.component === component)
              .map((standing) => (
                <Gauge key={standing.name} {...standing} name={standing.label} share={standing.rank}>
                  {remark(standing)}
                </Gauge>
              ))}
          </div>
        ),
      )}
      <Numbers downloads={{ Summary: sheet(bench, "summary") }}>
        <Facts facts={Object.fromEntries(standings.map((standing) => [standing.label, amount(standing)]))} />
      </Numbers>
    </>
  );
}
