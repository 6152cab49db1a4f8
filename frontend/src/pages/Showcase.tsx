import "./showcase.css";
import { type ReactNode, useEffect } from "react";
import { Link } from "wouter";
import { api, type Schemas } from "../api/client";
import { ProvenanceMark } from "../design/cards";
import { caption, count } from "../design/format";
import { Terms } from "../design/Terms";
import { usePlayhead } from "../player/playhead";
import { Stage } from "../player/Stage";
import { PlayButton } from "../player/Transport";
import { prepareTheatre } from "../player/useTheatre";
import { COUPLE, castOf, staging } from "./recording/staging";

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
  const useListed = (holds: string[], enabled: boolean) =>
    api.useQuery(
      "get",
      "/api/v1/recordings",
      { params: { query: { ...of, holds, grouped: true, limit: 12 } } },
      { enabled },
    ).data?.items;
  const moving = useListed(["motion"], Boolean(of));
  const pictured = useListed(["image", "video"], moving?.length === 0);
  const other = useListed([], moving?.length === 0 && pictured?.length === 0);
  const still = moving?.length === 0 ? (pictured?.[0] ?? other?.[0]) : undefined;
  const longestFirst = moving?.toSorted((a, b) => b.duration - a.duration);
  const chosen = longestFirst?.find(({ duration }) => duration <= LONGEST_SHOWN) ?? longestFirst?.at(-1);
  return (
    <div className="showcase on-stage">
      <header className="showcase-words">{children}</header>
      <div className="showcase-stage">
        {chosen && <Exhibit key={chosen.id} id={chosen.id} actions={actions} />}
        {still && (
          <figure>
            <img className="showcase-still" src={still.poster_url} alt="" />
            <Caption recording={still} dancers={[still]} actions={actions} />
          </figure>
        )}
      </div>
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
  const stage = staging(recording);
  const dancers = castOf(recording).slice(0, stage.sources.length);
  return (
    <figure>
      <Stage {...stage} playhead={playhead} follow={dancers.length <= COUPLE} trails={dancers.length <= COUPLE} />
      <Caption recording={recording} dancers={dancers} actions={actions}>
        <PlayButton playhead={playhead} />
      </Caption>
    </figure>
  );
}

type Summary = Schemas["RecordingSummary"];

function Caption(props: { recording: Summary; dancers: Summary[]; actions: ReactNode; children?: ReactNode }) {
  const { recording, dancers } = props;
  const group = dancers.length > 1 ? recording.group : null;
  return (
    <figcaption>
      {props.children}
      <span>
        <Link href={`/recordings/${recording.id}`}>{(group ?? recording).title}</Link>
        <small>
          {caption(group ? count(group.dancers, "dancer") : recording.performer?.name, recording.dance?.country)}{" "}
          <ProvenanceMark of={group ?? recording} />
        </small>
      </span>
      {props.actions}
      <div className="showcase-terms">
        <Terms dancers={dancers} show={["credit", "notice"]} />
      </div>
    </figcaption>
  );
}
