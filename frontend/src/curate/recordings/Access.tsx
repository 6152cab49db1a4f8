import { client } from "../../api/client";
import { Copyable } from "../../design/Copyable";
import { Erase } from "../Erase";
import { Action, Confirm } from "../parts";
import { byId, leaveFor, type Recording, saveRecord } from "../requests";
import { titleOf } from "../words";

const SEEN_BY = {
  draft: "Only curators, and whoever has its preview link.",
  published: "Everybody. Withdrawing takes it off every page at once, and keeps its files.",
  withdrawn: "Only curators. If it was ever on show, its address tells visitors that it was withdrawn.",
};

const leave = () => leaveFor("recordings");

export function Delete({ recording, look }: { recording: Recording; look: string }) {
  const { id, status } = recording;
  const remove = () => client.DELETE("/api/v1/curation/recordings/{id}", byId(id)).then(leave);
  return (
    <Confirm label="Delete…" look={look} title={`Delete “${titleOf(recording)}”?`} verb="Delete for good" act={remove}>
      <p>Its capture file and attachments are deleted too. The history keeps its description, but cannot restore it.</p>
      {status === "published" && <p>To take it off show and keep everything, withdraw it instead.</p>}
    </Confirm>
  );
}

export function Access({ recording }: { recording: Recording }) {
  const { id, status, preview_url } = recording;

  return (
    <>
      <h2>Who can see it</h2>
      <p>{SEEN_BY[status]}</p>
      {preview_url && <Copyable label="the preview link" text={preview_url} />}
      <div className="row">
        {status !== "draft" ? (
          <Action act={() => saveRecord("recordings", recording, { status: "draft" })}>Make it a draft again</Action>
        ) : preview_url ? (
          <Action act={() => client.DELETE("/api/v1/curation/recordings/{id}/preview", byId(id))}>End this link</Action>
        ) : (
          <Action act={() => client.PUT("/api/v1/curation/recordings/{id}/preview", byId(id))}>
            Make a preview link
          </Action>
        )}
      </div>
      {status === "draft" && (
        <p className="note">With the link, a performer can watch this draft without an account. Publishing ends it.</p>
      )}

      <h2>Remove it</h2>
      <div className="row">
        <Delete recording={recording} look="danger" />
        <Erase
          name={titleOf(recording)}
          act={() => client.POST("/api/v1/curation/recordings/{id}/erase", byId(id)).then(leave)}
        >
          <p>
            Every recording made from this file goes, other dancers’ and takes’ too, with all files, analyses and
            history. Only the file’s checksum stays, so that no import brings it back. The performer’s own record stays:
            erase that on its page.
          </p>
        </Erase>
      </div>
    </>
  );
}
