import "./search.css";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { Link } from "wouter";
import { api } from "../api/client";
import { RecordingCard } from "../design/cards";
import { Button } from "../design/controls";
import { FileButton, useFileDrop } from "../design/files";
import { Page, Section } from "../design/Page";
import { Empty } from "../design/states";
import { Camera } from "../filming/Camera";
import { isFilm } from "../filming/recorder";
import { Unavailable } from "../shell/Unavailable";
import { useViewState } from "../shell/useViewState";
import { CaptureSearch } from "./CaptureSearch";
import { FilmSearch, filmLimits } from "./FilmSearch";
import { PhraseOfRecording } from "./Phrases";

/** The visitor's files stay in this tab's memory, so that Back finds them again. The address holds only a number. */
const files: File[] = [];

const AFRESH = { recording: "", take: 1, dancer: 1, start: 0, end: 0, match: "" };

export default function Search() {
  const [view, setView] = useViewState({ ...AFRESH, capture: 0 });
  const [filming, setFilming] = useState(false);
  function choose([file]: File[] | FileList) {
    if (file) setView({ ...AFRESH, capture: files.push(file) });
  }
  function danceAgain() {
    setFilming(true);
    setView({ ...AFRESH, capture: 0 });
  }
  const over = useFileDrop((dropped) => choose(dropped.files));
  const file = files[view.capture - 1];
  // Going back to a result closes the camera, and nothing but the visitor's own press opens it again.
  useEffect(() => {
    if (file || view.recording) setFilming(false);
  }, [file, view.recording]);

  if (view.recording) return <RecordingSearch key={view.recording} id={view.recording} />;
  if (file) {
    const Found = isFilm(file) ? FilmSearch : CaptureSearch;
    return (
      <Page
        eyebrow={<Link href="/search">Search by movement</Link>}
        title={file.name}
        lede={`Your ${isFilm(file) ? "film" : "capture"} is only compared with the collection, never kept.`}
        actions={
          <>
            {isFilm(file) && <Button onClick={danceAgain}>Dance for the camera</Button>}
            <FileButton onFiles={choose}>Choose another file</FileButton>
          </>
        }
      >
        <Found key={view.capture} file={file} number={view.capture} />
      </Page>
    );
  }
  return (
    <Page
      title="Search by movement"
      lede="No words needed. Show the museum a dance, or a few seconds of one, and it finds who else dances that way."
    >
      {filming ? (
        <Camera onFilm={(film) => choose([film])} onClose={() => setFilming(false)} />
      ) : (
        <Invitation over={over} forgotten={view.capture > 0} onFiles={choose} onCamera={() => setFilming(true)} />
      )}
      <Starts />
    </Page>
  );
}

interface InvitationProps {
  over: boolean;
  forgotten: boolean;
  onFiles: (files: File[]) => void;
  onCamera: () => void;
}

function Invitation({ over, forgotten, onFiles, onCamera }: InvitationProps) {
  const limits = useQuery(filmLimits).data;
  const films = limits?.available !== false;
  return (
    <div className="search-drop on-stage" data-over={over}>
      <strong>{films ? "Dance, or drop a video or a motion capture here" : "Drop a motion capture here"}</strong>
      <div className="row">
        {films && (
          <Button look="primary" onClick={onCamera}>
            Dance for the camera
          </Button>
        )}
        <FileButton look={films ? "" : "primary"} onFiles={onFiles}>
          Choose a file
        </FileButton>
      </div>
      <p className="note">
        {forgotten && "The museum keeps no files, so please choose yours again. "}A file that you choose is sent whole
        to the museum's own server, and nowhere else. There it is read, compared and deleted.
      </p>
      <p className="note">
        {limits?.available &&
          `A video may be MP4, MOV or WebM, of up to ${limits.max_seconds} seconds, ${limits.max_bytes / 1e6} MB and ` +
            `${(limits.max_pixels / 1e6).toFixed(1)} megapixels; its first ${limits.first_seconds} seconds are watched. `}
        A capture may be BVH, FBX, glTF, C3D or SMPL, of up to ten minutes.
      </p>
    </div>
  );
}

function Starts() {
  const query = { params: { query: { limit: 8, sort: "-duration" } } };
  const recordings = api
    .useQuery("get", "/api/v1/recordings", query)
    .data?.items.filter((each) => each.has_motion && !each.too_short);
  if (!recordings?.length) return null;
  return (
    <Section
      title="Or borrow a phrase"
      lede="Choose a recording, mark a few seconds on its timeline, and see where else they are danced."
      actions={<Link href="/collection">Any recording will do</Link>}
    >
      <ul className="cards">
        {recordings.map((recording) => (
          <RecordingCard key={recording.id} recording={recording} href={`/search?recording=${recording.id}`} />
        ))}
      </ul>
    </Section>
  );
}

function RecordingSearch({ id }: { id: string }) {
  const [{ preview }] = useViewState({ preview: "" });
  const params = { path: { id }, query: { preview: preview || undefined } };
  const query = api.useQuery("get", "/api/v1/recordings/{id}", { params });
  if (!query.data) return <Unavailable query={query} />;
  return (
    <Page
      eyebrow={<Link href="/search">Search by movement</Link>}
      title="Where else is this danced?"
      lede={
        query.data.has_motion &&
        "Drag the ends of the phrase on the timeline. Matches are found at other tempos, and mirrored too."
      }
    >
      {query.data.has_motion ? (
        <PhraseOfRecording recording={query.data} preview={preview || undefined} />
      ) : (
        <Empty title="This record has no motion capture">There is no movement in it to search with.</Empty>
      )}
    </Page>
  );
}
