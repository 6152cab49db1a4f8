import "./chart.css";
import { type ReactNode, useEffect, useState } from "react";
import { api } from "../../api/client";
import { Poster, SyntheticMark } from "../../design/cards";
import { Swatch } from "../../design/Legend";
import { Terms } from "../../design/Terms";
import { Preview } from "../../player/Preview";
import { posterUrl } from "./Drawing";

/** A mouse that only sweeps past fetches no motion. */
const LINGER_MILLISECONDS = 200;

interface ExhibitProps {
  recording: { id: string; title: string; synthetic: boolean };
  title?: ReactNode;
  colour?: string;
  note: string;
  children?: ReactNode;
}

/** A recording's poster, which starts to dance, with its label. */
export function Exhibit({
  recording: { id, title: name, synthetic },
  title = name,
  colour,
  note,
  children,
}: ExhibitProps) {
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
      {lingered === id ? (
        <Preview sources={[`/api/v1/recordings/${id}/motion`]} label={name} poster={posterUrl(id)} trails />
      ) : (
        <Poster url={posterUrl(id)} />
      )}
      <div className="exhibit-label">
        <p className="exhibit-title">{title}</p>
        <p className="note">
          {colour && <Swatch colour={colour} />}
          {note} {synthetic && <SyntheticMark />}
        </p>
        {data && <Terms dancers={[data]} />}
        {children}
      </div>
    </div>
  );
}
