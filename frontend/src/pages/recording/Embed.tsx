import "./recording.css";
import type { Schemas } from "../../api/client";
import { Marks } from "../../design/cards";
import { Failure, Loading } from "../../design/states";
import { Terms } from "../../design/Terms";
import { useLinkedPlayhead } from "../../player/useLinkedPlayhead";
import { museumName, useTitle } from "../../shell/title";
import { Media } from "./Media";
import { Performance } from "./Performance";
import { castOf, marksOfPage, staging } from "./staging";
import { useRecording } from "./useRecording";

export default function Embed() {
  const { data, error } = useRecording().query;
  return (
    <div className="embed on-stage">
      {data ? <Embedded recording={data} /> : error ? <Failure error={error} /> : <Loading />}
    </div>
  );
}

function Embedded({ recording }: { recording: Schemas["RecordingDetail"] }) {
  useTitle(recording.title);
  return (
    <>
      <header className="embed-label row">
        <h1>
          <a href={`/recordings/${recording.id}`} target="_blank" rel="noopener">
            {staging(recording).label}
          </a>
        </h1>
        <Marks of={marksOfPage(recording)} />
        <span className="note">{museumName}</span>
        <p className="note embed-terms">
          <Terms dancers={castOf(recording)} show={["notice", "rights"]} />
        </p>
      </header>
      {recording.has_motion ? <Dancing recording={recording} /> : <Media recording={recording} />}
    </>
  );
}

function Dancing({ recording }: { recording: Schemas["RecordingDetail"] }) {
  return <Performance recording={recording} playhead={useLinkedPlayhead()} />;
}
