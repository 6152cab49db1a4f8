import "./recording.css";
import { createElement, lazy, Suspense, useCallback, useState } from "react";
import { Link } from "wouter";
import type { Schemas } from "../../api/client";
import { drafts } from "../../curate/forms/drafts";
import { Marks } from "../../design/cards";
import { Check } from "../../design/controls";
import { caption, clock } from "../../design/format";
import { Swatch } from "../../design/Legend";
import { dancerName, Terms } from "../../design/Terms";
import { phraseSearchLink } from "../../moments/timing";
import type { Overlay } from "../../player/marks";
import { type Playhead, usePlayheadValue } from "../../player/playhead";
import { figureColour } from "../../player/Stage";
import { toggleLoop } from "../../player/Transport";
import { useLinkedPlayhead } from "../../player/useLinkedPlayhead";
import { useTitle } from "../../shell/title";
import { Unavailable } from "../../shell/Unavailable";
import { additions } from "./additions";
import { accompaniments, Performance, usePerformanceView } from "./Performance";
import { Record } from "./Record";
import { Similar } from "./Similar";
import { castOf } from "./staging";
import { useRecording } from "./useRecording";

type Detail = Schemas["RecordingDetail"];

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
  return <RecordingPage key={query.data.id} recording={query.data} preview={preview} />;
}

function RecordingPage({ recording, preview }: { recording: Detail; preview?: string }) {
  useTitle(recording.title);
  const playhead = useLinkedPlayhead();
  const [overlay, keepOverlay] = useState<Overlay>();
  const setOverlay = useCallback((next?: Overlay) => keepOverlay(() => next), []);
  const added = (slot: keyof typeof additions) =>
    createElement(
      Suspense,
      null,
      ...additions[slot].map((addition) => createElement(addition, { recording, preview, playhead, setOverlay })),
    );
  const { dance, performer, status } = recording;
  return (
    <>
      <div className="hall on-stage">
        <header className="hall-label">
          {dance && (
            <p className="eyebrow">
              {status === "published" ? <Link href={`/dances/${dance.id}`}>{dance.name}</Link> : dance.name}
            </p>
          )}
          <h1>{recording.title}</h1>
          <p className="note">{caption(performer?.name, dance?.country, recording.performance.date)}</p>
          <p className="row">
            <Marks of={recording} />
          </p>
        </header>
        <p className="hall-hint note">Drag to walk round the dancer. Pinch, or hold Ctrl and scroll, to come closer.</p>
        <Performance recording={recording} playhead={playhead} overlay={overlay} />
      </div>
      <div className="page recording">
        <div className="community-notices">
          <Terms dancers={castOf(recording)} />
        </div>
        <div className="recording-bar">
          <Company recording={recording} />
          {status === "published" && <Onward recording={recording} playhead={playhead} />}
        </div>
        {added("underPlayer")}
        <Similar recording={recording} preview={preview} />
        <Record recording={recording}>{added("besideRecord")}</Record>
      </div>
    </>
  );
}

/** Who and what is on stage with the dancer. */
function Company({ recording }: { recording: Detail }) {
  const [{ alone, media }, setView] = usePerformanceView();
  const playable = accompaniments(recording);
  if (!recording.partners.length && playable.length < 2) return null;
  return (
    <div className="row company">
      {recording.partners.length > 0 && (
        <Check checked={!alone} onChange={(together) => setView({ alone: !together }, { replace: true })}>
          Together with
        </Check>
      )}
      {recording.partners.map((partner, index) => (
        <Link key={partner.id} href={`/recordings/${partner.id}`}>
          <Swatch colour={figureColour(index + 1)} />
          {dancerName(partner)} <Marks of={{ status: partner.status }} />
        </Link>
      ))}
      {playable.length > 1 && (
        <select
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
      )}
    </div>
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
