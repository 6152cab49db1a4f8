import { useState } from "react";
import { Link } from "wouter";
import { api } from "../api/client";
import { count } from "../design/format";
import { Section } from "../design/Page";
import { Empty, Loaded } from "../design/states";
import { galleries } from "../shell/galleries";
import { useTitle } from "../shell/title";
import { DanceCard } from "./collection/lists";
import { Showcase } from "./Showcase";

const DANCES_SHOWN = 12;

export default function Entrance() {
  useTitle();
  const dances = api.useQuery("get", "/api/v1/dances", { params: { query: { limit: DANCES_SHOWN } } });
  const { data: facets } = api.useQuery("get", "/api/v1/facets", { params: { query: { grouped: true } } });
  const moves = facets?.holds.find(({ value }) => value === "motion");
  const isMixed = Boolean(facets && moves && moves.count < facets.total);
  const query = { holds: ["motion"], grouped: true };
  const { data: moving } = api.useQuery("get", "/api/v1/facets", { params: { query } }, { enabled: isMixed });
  // The museum opens with a dancer, if it has one.
  const choices = (isMixed ? moving : facets)?.dance;
  // Each day opens with another dance.
  const [turn, setTurn] = useState(() => Math.floor(Date.now() / 86_400_000));
  const featured = choices?.[turn % choices.length];

  return (
    <div className="entrance">
      <Showcase
        of={choices && (featured ? { dance: [featured.value] } : {})}
        actions={
          choices &&
          choices.length > 1 && (
            <button type="button" className="button small" onClick={() => setTurn(turn + 1)}>
              Next dance
            </button>
          )
        }
      >
        <p className="eyebrow">
          {facets?.total ? `${count(facets.total, "exhibit")} on show` : "A museum of movement"}
        </p>
        <h1>Dance, kept in motion</h1>
        <p className="lede">
          Walk round a dancer, slow a single step, and see which dances move alike across countries and centuries.
        </p>
        <p className="row">
          <Link href="/collection" className="button primary">
            Enter the collection
          </Link>
          <Link href="/tree" className="button">
            See the tree of dances
          </Link>
        </p>
      </Showcase>
      <div className="page">
        <Section title="Ways in">
          <ul className="ways">
            {galleries.map(({ path, name, promise }) => (
              <li key={path}>
                <Link href={path}>
                  <h3>{name}</h3>
                  <p className="note">{promise}</p>
                </Link>
              </li>
            ))}
          </ul>
        </Section>
        <Section
          title="The dances"
          lede="A soloist's picture lays several moments side by side, with the paths of the hands and feet. A group's shows its formation."
          actions={dances.data?.next && <Link href="/collection?show=dances">All dances</Link>}
        >
          <Loaded query={dances}>
            {({ items }) =>
              items.length ? (
                <ul className="cards">
                  {items.map((dance) => (
                    <DanceCard key={dance.id} dance={dance} />
                  ))}
                </ul>
              ) : (
                <Empty title="No dance is on show yet">
                  <Link href="/curate">Curators</Link> can add the first one.
                </Empty>
              )
            }
          </Loaded>
        </Section>
      </div>
    </div>
  );
}
