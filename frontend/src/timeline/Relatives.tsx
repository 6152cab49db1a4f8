import type { ReactNode } from "react";
import { Link as Anchor } from "wouter";
import { api } from "../api/client";
import { marksOf, Poster } from "../design/cards";
import { caption, count } from "../design/format";
import { Swatch } from "../design/Legend";
import { useDanceColours } from "../design/useDanceColours";
import { posterUrl } from "../tree/chart/Drawing";
import { Exhibit } from "../tree/chart/Exhibit";
import { type Dance, type Link, placeOf, relativesOf } from "./links";

const KINDS = {
  parents: "Parents: alike, and known earlier",
  children: "Children: alike, and known later",
  siblings: "Siblings: alike, of the same time",
  undated: "Alike, in unknown order",
};

const comparison = (link: Link) => `/compare?a=${link.source_recording}&b=${link.target_recording}`;

export function DanceLabel({ dance, children }: { dance: Dance; children?: ReactNode }) {
  const colourOf = useDanceColours();
  const note = caption(placeOf(dance), dance.first_known, count(dance.performances, "performance"));
  return (
    <Exhibit recording={dance.example} title={dance.name} colour={colourOf(dance.id)} note={note}>
      {children}
    </Exhibit>
  );
}

interface RelativesProps {
  dance: Dance;
  dances: Map<string, Dance>;
  links: Link[];
  onChoose: (id: string) => void;
}

export function Relatives({ dance, dances, links, onChoose }: RelativesProps) {
  const colourOf = useDanceColours();
  const groups = Object.entries(relativesOf(dance.id, links)).filter(([, found]) => found.length);
  if (!groups.length) return <p className="note">With these choices, no other dance is linked to it.</p>;
  return groups.map(([kind, found]) => (
    <div key={kind} className="lineage-relatives">
      <h2 className="note">{KINDS[kind as keyof typeof KINDS]}</h2>
      <ul aria-label={KINDS[kind as keyof typeof KINDS]}>
        {found.map((link) => {
          const other = dances.get(link.source === dance.id ? link.target : link.source) as Dance;
          return (
            <li key={other.id}>
              <button type="button" onClick={() => onChoose(other.id)}>
                <Swatch colour={colourOf(other.id)} />
                {other.name}
              </button>
              <span className="note">{link.distance.toFixed(2)}</span>
              <Anchor href={comparison(link)} aria-label={`Compare with ${other.name}`}>
                Compare
              </Anchor>
            </li>
          );
        })}
      </ul>
    </div>
  ));
}

export function Pair({ link, dances }: { link: Link; dances: Map<string, Dance> }) {
  const [first, second] = [link.source, link.target].map((id) => dances.get(id) as Dance);
  return (
    <li>
      <div className="lineage-posters">
        <Example id={link.source_recording} />
        <Example id={link.target_recording} />
      </div>
      <Anchor className="exhibit-title" href={comparison(link)}>
        {first.name} and {second.name}
      </Anchor>
      <p className="note">
        {caption(`${first.country} and ${second.country}`, `distance ${link.distance.toFixed(2)}`)}
      </p>
    </li>
  );
}

function Example({ id }: { id: string }) {
  const { data } = api.useQuery("get", "/api/v1/recordings/{id}", { params: { path: { id } } });
  return <Poster url={posterUrl(id)} {...marksOf(data)} />;
}
