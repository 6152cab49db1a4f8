import "./recording.css";
import { createElement, lazy, Suspense, useCallback, useState } from "react";
import { Link } from "wouter";
import type { Schemas } from "../../api/client";
import { drafts } from "../../curate/forms/drafts";
import { Marks } from "../../design/cards";
import { capitalised, caption, clock, count } from "../../design/format";
import { holdingsOf } from "../../design/holdings";
import { Swatch } from "../../design/Legend";
import { dancerName, Terms } from "../../design/Terms";
import { phraseSearchLink } from "../../moments/timing";
import type { Overlay } from "../../player/marks";
import { type Playhead, usePlayhead, usePlayheadValue } from "../../player/playhead";
import { figureColour } from "../../player/Stage";
import { toggleLoop } from "../../player/Transport";
import { useLinkedPlayhead } from "../../player/useLinkedPlayhead";
import { useTitle } from "../../shell/title";
import { Unavailable } from "../../shell/Unavailable";
import { additions } from "./additions";
import { Formation } from "./Formation";
import { Media } from "./Media";
import { accompaniments, Performance, usePerformanceView } from "./Performance";
import { Record } from "./Record";
import { Related } from "./Related";
import { Similar } from "./Similar";
import type { AdditionProps } from "./slots";
import { castOf, marksOfPage } from "./staging";
import { useRecording } from "./useRecording";

type Detail = Schemas["RecordingDetail"];
type PageProps = { recording: Detail; preview?: string };

const Unsaved = lazy(() => import("../../curate/forms/Unsaved"));

export default function Recording() {
  const { query, preview } = useRecording();
  const typing = Object.keys(drafts.useValue()).length > 0;
  if (!query.data) {
    return (
      <>
        {typing && query.error && <Unsaved />}
        <Unavailable query={query} />
      </>
    );
  }
  const { id, performance_id, has_motion, partners, shared_space } = query.data;
  // The page of a performance stays as it is when another of its dancers is picked.
  const key = partners.length ? `${performance_id} ${shared_space}` : id;
  const Page = has_motion ? DancePage : MediaPage;
  return <Page key={key} recording={query.data} preview={preview} />;
}

function added(slot: keyof typeof additions, props: AdditionProps) {
  const parts = additions[slot].map((addition) => createElement(addition, props));
  return createElement(Suspense, { key: `${slot} ${props.recording.id}` }, ...parts);
}

function Label({ recording }: { recording: Detail }) {
  const { dance, performer, group, status } = recording;
  const { title } = group ?? recording;
  useTitle(title);
  const held = !recording.has_motion && capitalised(holdingsOf(recording.holds));
  const who = group ? count(group.dancers, "dancer") : performer?.name;
  return (
    <header className="hall-label">
      {dance && (
        <p className="eyebrow">
          {status === "published" ? <Link href={`/dances/${dance.id}`}>{dance.name}</Link> : dance.name}
        </p>
      )}
      <h1>{title}</h1>
      <p className="note">{caption(held, who, dance?.country, recording.performance.date)}</p>
      {group && (
        <p className="note">
          <Swatch colour={figureColour(0)} />
          {dancerName(recording)}
        </p>
      )}
      <p className="row">
        <Marks of={marksOfPage(recording)} />
      </p>
    </header>
  );
}

function MediaPage({ recording, preview }: PageProps) {
  const playhead = usePlayhead();
  return (
    <>
      <div className="hall on-stage">
        <Label recording={recording} />
        <Media recording={recording} />
      </div>
      <div className="page recording">
        <div className="community-notices">
          <Terms dancers={[recording]} />
        </div>
        <Record recording={recording}>
          {added("besideRecord", { recording, preview, playhead, setOverlay: () => {} })}
        </Record>
        <Related recording={recording} />
      </div>
    </>
  );
}

function DancePage({ recording, preview }: PageProps) {
  const playhead = useLinkedPlayhead();
  const [overlay, keepOverlay] = useState<Overlay>();
  const setOverlay = useCallback((next?: Overlay) => keepOverlay(() => next), []);
  const props = { recording, preview, playhead, setOverlay };
  return (
    <>
      <div className="hall on-stage">
        <Label recording={recording} />
        <p className="hall-hint note">Drag to walk round the dancer. Pinch, or hold Ctrl and scroll, to come closer.</p>
        <Performance recording={recording} playhead={playhead} overlay={overlay} />
      </div>
      <div className="page recording">
        <div className="community-notices">
          <Terms dancers={castOf(recording)} />
        </div>
        <div className="recording-bar">
          <Company recording={recording} />
          {recording.status === "published" && <Onward recording={recording} playhead={playhead} />}
        </div>
        {recording.partners.length > 0 && <Formation recording={recording} playhead={playhead} preview={preview} />}
        {added("underPlayer", props)}
        <Related recording={recording} />
        <Similar recording={recording} preview={preview} />
        <Record recording={recording}>{added("besideRecord", props)}</Record>
      </div>
    </>
  );
}

/** The choice of what accompanies the dancer. */
function Company({ recording }: { recording: Detail }) {
  const [{ media }, setView] = usePerformanceView(recording);
  const playable = accompaniments(recording);
  if (playable.length < 2) return null;
  return (
    <select
      className="company"
      aria-label="Music or video"
      value={media || playable[0].id}
      onChange={(event) => setView({ media: event.target.value }, { replace: true })}
    >
      {playable.map(({ id, title, kind }) => (
        <option key={id} value={id}>
          {title || kind}
        </option>
      ))}
    </select>
  );
}

function Onward({ recording: { id, too_short }, playhead }: { recording: Detail; playhead: Playhead }) {
  const range = usePlayheadValue(playhead, (head) => head.range);
  if (too_short) return null;
  return (
    <nav className="row" aria-label="From this recording">
      {range ? (
        <Link className="button primary" href={phraseSearchLink(id, range)}>
          Where else is {clock(range[0], 1)}–{clock(range[1], 1)} danced?
        </Link>
      ) : (
        <button type="button" className="button" onClick={() => toggleLoop(playhead)}>
          Select a phrase to search for
        </button>
      )}
      <Link className="button" href={`/recordings/${id}/neighbours`}>
        Map of its neighbours
      </Link>
      <Link className="button" href={`/tree?focus=${id}`}>
        Its place in the tree
      </Link>
    </nav>
  );
}
