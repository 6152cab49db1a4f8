import "./chart.css";
import { type ReactNode, useEffect, useState } from "react";
import { api, type Schemas } from "../../api/client";
import { Poster, ProvenanceMark } from "../../design/cards";
import { Swatch } from "../../design/Legend";
import type { Origin } from "../../design/provenance";
import { Terms } from "../../design/Terms";
import { castOf, staging } from "../../pages/recording/staging";
import { Preview } from "../../player/Preview";
import { posterUrl } from "./Drawing";

/** A mouse that only sweeps past fetches no motion. */
const LINGER_MILLISECONDS = 200;

interface ExhibitProps {
  recording: Origin & { id: string; title: string; group?: Schemas["Group"] | null };
  title?: ReactNode;
  colour?: string;
  note: string;
  children?: ReactNode;
}

/** The poster of a recording or its group, which starts to dance, with its label. */
export function Exhibit({ recording, title, colour, note, children }: ExhibitProps) {
  const { id, group } = recording;
  const [whole, poster] = [group ?? recording, group?.poster_url ?? posterUrl(id)];
  const [lingered, setLingered] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setLingered(id), LINGER_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [id]);
  const { data } = api.useQuery(
    "get",
    "/api/v1/recordings/{id}",
    { params: { path: { id } } },
    { enabled: lingered === id },
  );
  return (
    <div className="exhibit">
      {lingered === id && !group ? (
        <Preview sources={[`/api/v1/recordings/${id}/motion`]} label={whole.title} poster={poster} trails />
      ) : data ? (
        <Preview {...staging(data)} trails />
      ) : (
        <Poster url={poster} />
      )}
      <div className="exhibit-label">
        <p className="exhibit-title">{title ?? whole.title}</p>
        <p className="note">
          {colour && <Swatch colour={colour} />}
          {note} <ProvenanceMark of={whole} />
        </p>
        {data && <Terms dancers={group ? castOf(data) : [data]} />}
        {children}
      </div>
    </div>
  );
}
