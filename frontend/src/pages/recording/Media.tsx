import "./media.css";
import { type ReactNode, useState } from "react";
import type { Schemas } from "../../api/client";
import { useViewState } from "../../shell/useViewState";

type Detail = Schemas["RecordingDetail"];
type Attachment = Schemas["AttachmentView"];

const KINDS: Record<string, string> = { video: "Film", audio: "Sound", image: "Photograph", notation: "Notation" };
const kindOf = ({ in_place, media_type, kind }: Attachment) => (in_place ? media_type.split("/")[0] : kind);
const isPicture = ({ media_type }: Attachment) => media_type.startsWith("image/");

/** What a record with no capture has to show, kind by kind, each with a name. */
function exhibitsOf({ attachments }: Detail) {
  return Object.entries(KINDS).flatMap(([kind, name]) =>
    attachments
      .filter((file) => kindOf(file) === kind)
      .map((file, index, all) => ({
        ...file,
        name: file.title || (all.length > 1 ? `${name} ${index + 1}` : name),
      })),
  );
}

/** The stage of a record with no capture: one of its films, sounds, photographs or scores, and the way to the rest. */
export function Media({ recording }: { recording: Detail }) {
  const [{ media }, setView] = useViewState({ media: "" });
  const files = exhibitsOf(recording);
  const shown = files.find(({ id }) => id === media) ?? files.at(0);
  return (
    <section className="media on-stage" aria-label={recording.title}>
      {shown ? (
        <Shown key={shown.id} file={shown} recording={recording} />
      ) : (
        <Emblem recording={recording}>
          <p className="note">
            {recording.holds.includes("notation")
              ? "The rights to this notation do not allow downloads."
              : "None of this record's files is on show."}
          </p>
        </Emblem>
      )}
      {files.length > 1 ? (
        <div className="media-choices">
          {files.map((file) => (
            <button
              key={file.id}
              type="button"
              className="button small"
              aria-pressed={file === shown}
              onClick={() => setView({ media: file.id }, { replace: true })}
            >
              {file.name}
            </button>
          ))}
        </div>
      ) : (
        shown?.title && <p className="media-choices note">{shown.title}</p>
      )}
    </section>
  );
}

function Emblem({ recording, children }: { recording: Detail; children: ReactNode }) {
  return (
    <div className="media-stage emblem">
      <img src={recording.poster_url} alt="" />
      {children}
    </div>
  );
}

function Shown({ file, recording }: { file: Attachment & { name: string }; recording: Detail }) {
  const [failed, setFailed] = useState(false);
  const { url, name } = file;
  const label = `${name}: ${recording.title}`;
  const source = { src: url, onError: () => setFailed(true) };
  const player = { ...source, controls: true, preload: "metadata", "aria-label": label };
  if (failed) {
    return (
      <Emblem recording={recording}>
        <p className="note" role="status">
          This browser cannot open “{name}”.
        </p>
      </Emblem>
    );
  }
  if (isPicture(file)) {
    return (
      <div className="media-stage">
        <a href={url} target="_blank" rel="noopener" title="Open at full size">
          <img {...source} alt={label} />
        </a>
      </div>
    );
  }
  if (kindOf(file) === "video") {
    // The record's poster is a frame of its first film, unless it has a photograph.
    const isFirst = recording.attachments.find((each) => kindOf(each) === "video")?.id === file.id;
    return (
      <div className="media-stage">
        <video {...player} playsInline poster={isFirst ? recording.poster_url : undefined} />
      </div>
    );
  }
  return (
    <Emblem recording={recording}>
      {kindOf(file) === "audio" ? (
        <audio {...player} />
      ) : (
        <a className="button primary" href={url} download>
          Download {file.title ? `“${file.title}”` : name.toLowerCase()}
        </a>
      )}
    </Emblem>
  );
}
