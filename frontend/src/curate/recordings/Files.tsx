import { useState } from "react";
import { useAction } from "../../api/actions";
import { client, type Schemas } from "../../api/client";
import { Check } from "../../design/controls";
import { FileButton } from "../../design/files";
import { caption } from "../../design/format";
import { ATTACHMENT, pick } from "../forms/fields";
import { Form } from "../forms/RecordForm";
import { Confirm, Fault, Progress } from "../parts";
import { byId, formData, type Recording, sendFiles, type Values } from "../requests";
import { fileSize } from "../words";

export function Files({ recording }: { recording: Recording }) {
  const { id, version, attachments } = recording;
  const path = `/curation/recordings/${id}`;
  const [share, onProgress] = useState(0);
  const [shown, setShown] = useState(false);
  const replace = useAction(([file]: File[]) =>
    sendFiles(`${path}/file?version=${version}`, formData({ file }), { method: "PUT", onProgress }),
  );
  const attach = useAction(async (files: File[]) => {
    for (const [index, file] of files.entries()) {
      await sendFiles(`${path}/attachments`, formData({ file, public: shown }), {
        onProgress: (sent) => onProgress((index + sent) / files.length),
      });
    }
    setShown(false);
  });
  return (
    <>
      <h2>The capture</h2>
      {recording.sha256 ? (
        <Capture recording={recording} />
      ) : (
        <p className="note">This record has none. Add a capture, or a film to estimate the motion from.</p>
      )}
      <div className="row">
        {replace.isPending ? (
          <Progress share={share} label="Sending the capture" />
        ) : (
          <FileButton onFiles={replace.run}>{recording.sha256 ? "Replace the capture" : "Add a capture"}</FileButton>
        )}
        <Fault error={replace.error} />
      </div>

      <h2>Attachments</h2>
      <p className="note">
        Each file is private until you say that visitors see it. Sound and video then play along with the dancer, and
        images are shown in its record, as copies without their metadata. Other files are offered only as downloads.
      </p>
      {attachments.map((attachment) => (
        <Attachment key={attachment.id} recording={recording} attachment={attachment} />
      ))}
      <div className="row">
        <Check checked={shown} onChange={setShown}>
          Show the next files to visitors
        </Check>
        {attach.isPending ? (
          <Progress share={share} label="Sending the attachments" />
        ) : (
          <FileButton multiple onFiles={attach.run}>
            Attach files
          </FileButton>
        )}
        <Fault error={attach.error} />
      </div>
    </>
  );
}

function Capture({ recording }: { recording: Recording }) {
  const { id, file_name, size, dancers, takes, downloadable, original_withheld } = recording;
  return (
    <>
      <p>
        <a href={`/api/v1/curation/recordings/${id}/file`} download>
          {file_name}
        </a>{" "}
        <span className="note">{size !== null && fileSize(size)}</span>
      </p>
      {downloadable && (
        <p className="note">
          {original_withheld
            ? `Visitors may download the motion, but not this file. ${original_withheld}`
            : "Visitors may download this file, under another name, with all that it holds besides the motion."}
        </p>
      )}
      <p className="note">
        Another file takes its place under the same address, with the same record and corrections. The history can bring
        this one back.
        {dancers > 1 && " If the new file also holds several dancers, the others take it too."}
        {takes > 1 && " The recordings of its other takes keep this file."}
      </p>
    </>
  );
}

type Attached = { recording: Recording; attachment: Schemas["CuratedAttachment"] };

/** Who gets the attachment, as it is saved. */
function Audience({ recording, attachment }: Attached) {
  const say = (mark: string, look: string, words: string) => (
    <p className="note workshop-marks" role="status">
      <span className="mark" data-mark={look}>
        {mark}
      </span>
      {words}
    </p>
  );
  if (!attachment.public) return say("Private", "draft", "Only curators see it.");
  if (attachment.state === "failed") return say("Not shown", "failed", attachment.failure);
  if (attachment.state === "pending") return say("Being prepared", "pending", "A copy without metadata is being made.");
  if (!["audio", "video", "image"].includes(attachment.kind) && !recording.downloadable) {
    return say("Not shown", "draft", "Visitors get it only if the record lets them download the motion and notation.");
  }
  const when = recording.status === "published" ? "" : " once the recording is published, and in its preview";
  return say("Public", "published", `Visitors get it${when}.`);
}

function Attachment({ recording, attachment }: Attached) {
  const { id, version, kind, file_name, url } = attachment;
  const save = async (values: Values) =>
    (
      await client.PATCH("/api/v1/curation/attachments/{id}", {
        ...byId(id),
        body: { ...values, version },
      })
    ).data as Values;
  const timed = kind === "audio" || kind === "video" || kind === "facial_capture";
  return (
    <section className="panel stack" aria-label={file_name}>
      <div className="row workshop-spread">
        <a href={url} target="_blank" rel="noreferrer">
          {caption(file_name, fileSize(attachment.size))}
        </a>
        <Confirm
          label="Remove…"
          look="danger small"
          title={`Remove ${file_name}?`}
          verb="Remove for good"
          act={() => client.DELETE("/api/v1/curation/attachments/{id}", byId(id))}
        >
          <p>The file is deleted from the museum, and the history cannot bring it back.</p>
        </Confirm>
      </div>
      <Audience recording={recording} attachment={attachment} />
      <Form
        id={id}
        owner={{ kind: "recordings", id: recording.id, attachment: id }}
        specs={timed ? ATTACHMENT : pick(ATTACHMENT, "title", "kind", "public")}
        record={attachment}
        save={save}
      />
    </section>
  );
}
