import { useState } from "react";
import { client } from "../../api/client";
import { Tabs } from "../../design/controls";
import { count } from "../../design/format";
import { Page } from "../../design/Page";
import { useViewState } from "../../shell/useViewState";
import { Erase } from "../Erase";
import { FIELDS } from "../forms/fields";
import { LinkPicker } from "../forms/LinkPicker";
import { RecordForm } from "../forms/RecordForm";
import { RecordHistory } from "../History";
import { Missing } from "../Missing";
import { Confirm } from "../parts";
import { RecordingList } from "../recordings/Recordings";
import { byId, leaveFor, type Named, type NamedKind, useNamed } from "../requests";
import { NOUNS, nameOf } from "../words";
import { Merge } from "./Merge";

export function RecordPage({ kind, id }: { kind: NamedKind; id: string }) {
  const query = useNamed(kind, id);
  const [view, setView] = useViewState({ tab: "record", cursor: "" });
  const record = query.data;
  if (!record) return <Missing id={id} kind={kind} query={query} />;

  const tabs = {
    record: "Record",
    recordings: `Recordings (${record.recordings})`,
    history: "History",
    remove: "Merge or remove",
  };
  return (
    <Page eyebrow={NOUNS[kind]} title={nameOf(record)}>
      <Tabs label="Part of the record" tabs={tabs} value={view.tab} onChange={(tab) => setView({ tab, cursor: "" })} />
      {view.tab === "recordings" ? (
        <RecordingList filters={{ [`${kind.slice(0, -1)}_id`]: id }} />
      ) : (
        <div className="workshop-sheet stack">
          {view.tab === "history" ? (
            <RecordHistory id={id} />
          ) : view.tab === "remove" ? (
            <Removal kind={kind} record={record} />
          ) : (
            <RecordForm kind={kind} record={record} specs={FIELDS[kind]} />
          )}
        </div>
      )}
    </Page>
  );
}

function Removal({ kind, record }: { kind: NamedKind; record: Named }) {
  const [duplicateId, setDuplicateId] = useState("");
  const duplicate = useNamed(kind, duplicateId).data;
  const { id, recordings } = record;
  const [noun, name] = [NOUNS[kind], nameOf(record)];
  const leave = () => leaveFor(kind);
  return (
    <>
      <h2>Merge a duplicate into this {noun}</h2>
      <LinkPicker
        label="The duplicate"
        kind={kind}
        existingOnly
        otherThan={id}
        value={duplicateId}
        onChange={setDuplicateId}
      />
      {duplicate && <Merge kind={kind} kept={record} duplicate={duplicate} />}

      <h2>Remove it</h2>
      {recordings > 0 && (
        <p className="note">It has {count(recordings, "recording")}, and can be deleted only once it has none.</p>
      )}
      <div className="row">
        {recordings === 0 && (
          <Confirm
            label="Delete…"
            look="danger"
            title={`Delete “${name}”?`}
            verb="Delete for good"
            act={() => client.DELETE(`/api/v1/curation/${kind}/{id}`, byId(id)).then(leave)}
          >
            <p>The history keeps what was written here, for curators to read, but cannot restore it.</p>
          </Confirm>
        )}
        {kind === "performers" && (
          <Erase name={name} act={() => client.POST("/api/v1/curation/performers/{id}/erase", byId(id)).then(leave)}>
            <p>
              This performer’s details and {count(recordings, "recording")} go, with all files, analyses and history. So
              do other dancers’ recordings from the same files.
            </p>
          </Erase>
        )}
      </div>
    </>
  );
}
