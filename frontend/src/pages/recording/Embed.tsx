import "./recording.css";
import type { Schemas } from "../../api/client";
import { SyntheticMark } from "../../design/cards";
import { caption } from "../../design/format";
import { Failure, Loading } from "../../design/states";
import { useLinkedPlayhead } from "../../player/useLinkedPlayhead";
import { museumName, useTitle } from "../../shell/title";
import { Performance } from "./Performance";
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
  const playhead = useLinkedPlayhead();
  return (
    <>
      <header className="embed-label row">
        <h1>
          <a href={`/recordings/${recording.id}`} target="_blank" rel="noopener">
            {recording.title}
          </a>
        </h1>
        {recording.synthetic && <SyntheticMark />}
        <p className="note credit" title={recording.credit}>
          {caption(museumName, recording.licence, recording.credit)}
        </p>
        {recording.community_notice && <p className="note">{recording.community_notice}</p>}
      </header>
      <Performance recording={recording} playhead={playhead} />
    </>
  );
}
