import "./search.css";
import { Link } from "wouter";
import { api } from "../api/client";
import { RecordingCard } from "../design/cards";
import { Tabs } from "../design/controls";
import { FileButton, useFileDrop } from "../design/files";
import { Page, Section } from "../design/Page";
import { Unavailable } from "../shell/Unavailable";
import { useViewState } from "../shell/useViewState";
import { CaptureSearch } from "./CaptureSearch";
import { PhraseOfRecording } from "./Phrases";

/** The visitor's files stay in this tab's memory, so that Back finds them again. The address holds only a number. */
const files: File[] = [];

export default function Search() {
  const [view, setView] = useViewState({ recording: "", capture: 0, by: "dance", start: 0, end: 0, match: "" });
  const choose = ([file]: File[] | FileList) =>
    file && setView({ capture: files.push(file), recording: "", start: 0, end: 0, match: "" });
  const over = useFileDrop((dropped) => choose(dropped.files));
  const file = files[view.capture - 1];

  if (view.recording) return <RecordingSearch key={view.recording} id={view.recording} />;
  if (file) {
    return (
      <Page
        eyebrow="Search by movement"
        title={file.name}
        lede="Your capture is only compared with the collection, never kept."
        actions={<FileButton onFiles={choose}>Choose another file</FileButton>}
      >
        <CaptureSearch key={view.capture} file={file} number={view.capture} phrase={view.by === "phrase"}>
          <Tabs
            label="What to search for"
            tabs={{ dance: "The whole dance", phrase: "A phrase of it" }}
            value={view.by}
            onChange={(by) => setView({ by })}
          />
        </CaptureSearch>
      </Page>
    );
  }
  return (
    <Page
      title="Search by movement"
      lede="No words needed. Show the museum a dance, or a few seconds of one, and it finds who else dances that way."
    >
      <div className="search-drop on-stage" data-over={over}>
        <strong>Drop a motion capture here</strong>
        <FileButton look="primary" onFiles={choose}>
          Choose a BVH file
        </FileButton>
        <p className="note">
          {view.capture > 0 && "The museum keeps no files, so please choose yours again. "}A BVH file of up to ten
          minutes. It is read, compared and forgotten.
        </p>
      </div>
      <Starts />
    </Page>
  );
}

function Starts() {
  const query = { params: { query: { limit: 8, sort: "-duration" } } };
  const recordings = api.useQuery("get", "/api/v1/recordings", query).data?.items.filter((each) => !each.too_short);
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
      lede="Drag the ends of the phrase on the timeline. Matches are found at other tempos, and mirrored too."
    >
      <PhraseOfRecording recording={query.data} preview={preview || undefined} />
    </Page>
  );
}
