import { useState } from "react";
import { useAction } from "../../api/actions";
import { client, type Schemas } from "../../api/client";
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
  const replace = useAction(([file]: File[]) =>
    sendFiles(`${path}/file?version=${version}`, formData({ file }), { method: "PUT", onProgress }),
  );
  const attach = useAction(async (files: File[]) => {
    for (const [index, file] of files.entries()) {
      await sendFiles(`${path}/attachments`, formData({ file }), {
        onProgress: (sent) => onProgress((index + sent) / files.length),
      });
    }
  });
  return (
    <>
      <h2>The capture</h2>
      <p>
        <a href={`/api/v1${path}/file`} download>
          {recording.file_name}
        </a>{" "}
        <span className="note">{fileSize(recording.size)}</span>
      </p>
      <p className="note">
        Another file takes its place under the same address, with the same record and corrections. The history can bring
        this one back.
        {recording.dancers > 1 && " If the new file also holds several dancers, the others take it too."}
      </p>
      <div className="row">
        {replace.isPending ? (
          <Progress share={share} label="Sending the capture" />
        ) : (
          <FileButton onFiles={replace.run}>Replace the capture</FileButton>
        )}
        <Fault error={replace.error} />
      </div>

      <h2>Attachments</h2>
      <p className="note">
        Sound and video play along with the dancer. Images are shown in its record. These are public once the recording
        is; notation and facial captures only if visitors may download it.
      </p>
      {attachments.map((attachment) => (
        <Attachment key={attachment.id} recording={id} attachment={attachment} />
      ))}
      <div className="row">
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

function Attachment({ recording, attachment }: { recording: string; attachment: Schemas["CuratedAttachment"] }) {
  const { id, version, kind, file_name, url } = attachment;
  const save = async (values: Values) =>
    (
      await client.PATCH("/api/v1/curation/attachments/{id}", {
        ...byId(id),
        body: { ...values, ...(values.offset === null && { offset: 0 }), version },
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
      <Form
        id={id}
        owner={{ kind: "recordings", id: recording, attachment: id }}
        specs={timed ? ATTACHMENT : pick(ATTACHMENT, "title", "kind")}
        record={attachment}
        save={save}
      />
    </section>
  );
}
