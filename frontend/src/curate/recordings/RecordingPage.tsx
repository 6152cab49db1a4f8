import "./recording.css";
import { useEffect, useRef } from "react";
import { Link } from "wouter";
import { api, client } from "../../api/client";
import { Tabs } from "../../design/controls";
import { Page } from "../../design/Page";
import { Loaded, Loading } from "../../design/states";
import { FilmDesk } from "../../filming/FilmDesk";
import { type Playhead, usePlayhead } from "../../player/playhead";
import { useViewState } from "../../shell/useViewState";
import { DESCRIPTION, FIELDS } from "../forms/fields";
import { RecordForm } from "../forms/RecordForm";
import { LinkedName } from "../forms/Shown";
import { RecordHistory } from "../History";
import { Missing } from "../Missing";
import { PointOut } from "../markers/PointOut";
import { Action } from "../parts";
import { byId, POLL_MILLISECONDS, type Recording, saveRecord, useNamed } from "../requests";
import { titleOf, untitled } from "../words";
import { Access, Delete } from "./Access";
import { Advice } from "./Advice";
import { Corrections } from "./Corrections";
import { Files } from "./Files";
import { Quality } from "./Quality";
import { Marks } from "./RecordingLine";
import { Rehearsal } from "./Rehearsal";

const TABS = {
  record: "Record",
  performance: "Performance",
  corrections: "Corrections",
  markers: "Markers",
  files: "Files",
  history: "History",
  access: "Access",
};

export function RecordingPage({ id }: { id: string }) {
  const query = api.useQuery("get", "/api/v1/curation/recordings/{id}", byId(id), {
    refetchInterval: ({ state: { data } }) =>
      data?.state === "pending"
        ? POLL_MILLISECONDS / 2
        : Boolean(data?.pending_jobs || data?.attachments.some(({ state }) => state === "pending")) &&
          2 * POLL_MILLISECONDS,
  });
  const [view, setView] = useViewState({ tab: "record", cursor: "" });
  const playhead = usePlayhead({ autoplay: true });

  const recording = query.data;
  if (!recording) return <Missing id={id} kind="recordings" query={query} />;

  const { markers, ...usualTabs } = TABS;
  return (
    <Page
      eyebrow={<Marks row={recording} />}
      title={titleOf(recording)}
      lede={untitled(recording)}
      actions={<Status recording={recording} />}
    >
      <div className="bench">
        <div className="stack">
          <Dancer recording={recording} playhead={playhead} />
          <FilmDesk recording={recording} playhead={playhead} />
          <Quality recording={recording} playhead={playhead} />
        </div>
        <div className="stack">
          <Tabs
            label="Part of the record"
            tabs={recording.has_markers ? TABS : usualTabs}
            value={view.tab}
            onChange={(tab) => setView({ tab, cursor: "" })}
          />

          {view.tab === "performance" ? (
            <Performance id={recording.performance_id} />
          ) : view.tab === "corrections" ? (
            <Corrections recording={recording} playhead={playhead} />
          ) : view.tab === "markers" && recording.has_markers ? (
            <PointOut key={recording.sha256} recording={recording} />
          ) : view.tab === "files" ? (
            <Files recording={recording} />
          ) : view.tab === "history" ? (
            <RecordHistory id={id} />
          ) : view.tab === "access" ? (
            <Access recording={recording} />
          ) : (
            <Description recording={recording} />
          )}
        </div>
      </div>
    </Page>
  );
}

function Status({ recording }: { recording: Recording }) {
  const published = recording.status === "published";
  return (
    <>
      {recording.poster_url && (
        <Link href={`/recordings/${recording.id}`} className="button quiet">
          {published ? "See it in the museum" : "See it as visitors would"}
        </Link>
      )}
      {(published || recording.state !== "failed") && (
        <Action
          look={published ? "" : "primary"}
          act={() => saveRecord("recordings", recording, { status: published ? "withdrawn" : "published" })}
        >
          {published ? "Withdraw" : "Publish"}
        </Action>
      )}
    </>
  );
}

function Dancer({ recording, playhead }: { recording: Recording; playhead: Playhead }) {
  const { id, state, failure, motion_url } = recording;
  // The poster of a record with no capture follows its attachments.
  const shownFiles = recording.attachments
    .map((each) => `${each.id}${each.version}${each.state}`)
    .join("")
    .slice(-500);
  const element = useRef<HTMLDivElement>(null);
  // On a phone the dancer is far above the form whose corrections it is about to show.
  useEffect(() => {
    if (state === "pending") element.current?.scrollIntoView({ block: "nearest" });
  }, [state]);
  return (
    <div ref={element} className="stack">
      {state === "failed" && (
        <div className="panel stack workshop-notice" role="alert">
          <h2>This file could not be read</h2>
          <p>{failure}</p>
          {motion_url && <p className="note">The dancer below is from the last reading that worked.</p>}
          <div className="row">
            {recording.has_markers && (
              <Link href="?tab=markers" className="button primary small">
                Point out the markers
              </Link>
            )}
            <Link href="?tab=corrections" className="button small">
              Correct how it is read
            </Link>
            <Link href="?tab=files" className="button small">
              Use another file
            </Link>
            <Action look="small" act={() => client.POST("/api/v1/curation/recordings/{id}/retry", byId(id))}>
              Try again
            </Action>
            <Delete recording={recording} look="danger small" />
          </div>
        </div>
      )}
      {motion_url ? (
        <Rehearsal recording={recording} motion={motion_url} playhead={playhead}>
          {state === "pending" && (
            <p className="mark bench-reading" role="status">
              Reading the file again…
            </p>
          )}
        </Rehearsal>
      ) : state === "none" ? (
        <div className="stack">
          {recording.poster_url && (
            <img className="bench-poster" src={`${recording.poster_url}?v=${shownFiles}`} alt="Its poster" />
          )}
          <p className="note">
            {failure} This is a record with no capture. Visitors get its public attachments, and the poster is made from
            those. <Link href="?tab=files">Attachments, and a capture, are added under Files</Link>.
          </p>
        </div>
      ) : (
        state === "pending" && (
          <div className="on-stage bench-waiting">
            <Loading>Reading the capture…</Loading>
          </div>
        )
      )}
    </div>
  );
}

function Description({ recording }: { recording: Recording }) {
  const links = (["dance_id", "performer_id", "rig_id"] as const).flatMap((link) => {
    const id = recording[link];
    return id ? { id, kind: DESCRIPTION[link].kind } : [];
  });
  return (
    <>
      {recording.state === "ready" && <Advice recording={recording} />}
      {links.length > 0 && (
        <p className="row note">
          Also describe:
          {links.map(({ id, kind }) => (
            <Link key={id} href={`/curate/${kind}/${id}`}>
              <LinkedName kind={kind} id={id} />
            </Link>
          ))}
        </p>
      )}
      <RecordForm kind="recordings" record={recording} specs={DESCRIPTION} />
    </>
  );
}

function Performance({ id }: { id: string | null }) {
  return (
    <Loaded query={useNamed("performances", id)}>
      {(performance) => (
        <>
          <p className="note">
            The occasion on which this was danced.{" "}
            <Link href={`/curate/performances/${id}`}>
              {performance.recordings > 1 ? `${performance.recordings} recordings share it` : "Open its own page"}
            </Link>
            .
          </p>
          <RecordForm kind="performances" record={performance} specs={FIELDS.performances} />
        </>
      )}
    </Loaded>
  );
}
