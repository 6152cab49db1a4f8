import "./showcase.css";
import { type ReactNode, useEffect } from "react";
import { Link } from "wouter";
import { api, type Schemas } from "../api/client";
import { SyntheticMark } from "../design/cards";
import { caption } from "../design/format";
import { Terms } from "../design/Terms";
import { usePlayhead } from "../player/playhead";
import { Stage } from "../player/Stage";
import { PlayButton } from "../player/Transport";
import { prepareTheatre } from "../player/useTheatre";
import { castOf, staging } from "./recording/staging";

prepareTheatre();

/** Seconds. A longer recording would keep the first screen waiting. */
const LONGEST_SHOWN = 180;

interface ShowcaseProps {
  /** Whose recording to show; nothing is shown until this is known. */
  of?: { dance: string[] } | { performer: string[] } | Record<string, never>;
  actions?: ReactNode;
  children: ReactNode;
}

/** The opening of a gallery: its words, beside one of its recordings dancing. */
export function Showcase({ of, actions, children }: ShowcaseProps) {
  const query = { ...of, limit: 12 };
  const { data } = api.useQuery("get", "/api/v1/recordings", { params: { query } }, { enabled: Boolean(of) });
  const longestFirst = data?.items.toSorted((a, b) => b.duration - a.duration);
  const chosen = longestFirst?.find(({ duration }) => duration <= LONGEST_SHOWN) ?? longestFirst?.at(-1);
  return (
    <div className="showcase on-stage">
      <header className="showcase-words">{children}</header>
      <div className="showcase-stage">{chosen && <Exhibit key={chosen.id} id={chosen.id} actions={actions} />}</div>
    </div>
  );
}

function Exhibit({ id, actions }: { id: string; actions: ReactNode }) {
  const { data } = api.useQuery("get", "/api/v1/recordings/{id}", { params: { path: { id } } });
  return data && <Dancing recording={data} actions={actions} />;
}

function Dancing({ recording, actions }: { recording: Schemas["RecordingDetail"]; actions: ReactNode }) {
  const playhead = usePlayhead({ autoplay: true });
  // Most captures open with the dancer standing still.
  useEffect(() => playhead.seek(recording.duration / 4), [playhead, recording.duration]);
  return (
    <figure>
      <Stage {...staging(recording)} playhead={playhead} trails />
      <figcaption>
        <PlayButton playhead={playhead} />
        <span>
          <Link href={`/recordings/${recording.id}`}>{recording.title}</Link>
          <small>
            {caption(recording.performer?.name, recording.dance?.country)} {recording.synthetic && <SyntheticMark />}
          </small>
        </span>
        {actions}
        <div className="showcase-terms">
          <Terms dancers={castOf(recording)} show={["credit", "notice"]} />
        </div>
      </figcaption>
    </figure>
  );
}
