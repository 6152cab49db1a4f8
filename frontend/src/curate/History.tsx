import type { ReactNode } from "react";
import { Link } from "wouter";
import { api, client, type Schemas } from "../api/client";
import { capitalised } from "../design/format";
import { Page } from "../design/Page";
import { Empty } from "../design/states";
import { Erase } from "./Erase";
import { ATTACHMENT, FIELDS, type Specs } from "./forms/fields";
import { Shown } from "./forms/Shown";
import { toTyped, toWords } from "./forms/values";
import { Confirm, Paged, useCursor } from "./parts";
import { byId, type Kind, type Saved, useIsAdministrator } from "./requests";
import { moment, NOUNS } from "./words";

type Change = Schemas["Change"];

/** Restoring never changes who sees what. */
const NEVER_RESTORED = ["status", "downloadable", "details_public", "pseudonym"];

/** The changes of one record or of all, each with the `action` that it offers. */
function Changes({ of, action }: { of?: Saved; action: (change: Change) => ReactNode }) {
  const query = { record_id: of?.id, cursor: useCursor(), limit: 30 };
  const history = api.useQuery("get", "/api/v1/curation/history", { params: { query } });
  return (
    <Paged query={history} empty={<Empty title="Nothing has happened yet" />}>
      {(changes) => (
        <ol className="workshop-history">
          {changes.map((change) => (
            <li key={change.id}>
              <div className="row workshop-spread">
                <Heading change={change} named={!of} />
                {action(change)}
              </div>
              <Differences change={change} />
            </li>
          ))}
        </ol>
      )}
    </Paged>
  );
}

export function HistoryPage() {
  return (
    <Page title="History" lede="Who changed what. To take a change back, open its record.">
      <Changes action={(change) => change.action === "deleted" && <EraseDeleted change={change} />} />
    </Page>
  );
}

/** The history still describes what was deleted, so consent can be withdrawn for that too. */
function EraseDeleted({ change: { kind, record_id, before } }: { change: Change }) {
  if (!useIsAdministrator() || (kind !== "recording" && kind !== "performer")) return null;
  const erase = () => client.POST(`/api/v1/curation/${kind}s/{id}/erase`, byId(record_id));
  return (
    <Erase name={String(before.title ?? before.name)} look="quiet small" act={erase}>
      <p>All that the history holds of this {kind} goes. So do other dancers’ recordings from the same files.</p>
    </Erase>
  );
}

export function RecordHistory({ record }: { record: Saved }) {
  const restore = (id: number) =>
    client.POST("/api/v1/curation/history/{id}/restore", {
      params: { path: { id } },
      body: { version: record.version },
    });
  return (
    <Changes
      of={record}
      action={(change) =>
        Object.keys(change.before).some((name) => !NEVER_RESTORED.includes(name)) && (
          <Confirm
            label="Restore…"
            look="small"
            title="Go back to before this change?"
            verb="Restore"
            act={() => restore(change.id)}
          >
            <Differences change={change} />
            <p>
              This change and every later one are undone. Status, downloads, pseudonym and the privacy of personal
              details stay as they are now. The history keeps everything, so you can come back.
            </p>
          </Confirm>
        )
      }
    />
  );
}

function Heading({ change, named }: { change: Change; named?: boolean }) {
  const kind = `${change.kind}s` as Kind;
  const name = change.name || String(change.before.title ?? change.before.name ?? "");
  const href = change.name && kind in NOUNS && `/curate/${kind}/${change.record_id}?tab=history`;
  return (
    <p>
      {capitalised(change.action)}{" "}
      {named && (
        <>
          {NOUNS[kind] ?? change.kind} {href ? <Link href={href}>{name}</Link> : name && `“${name}”`}{" "}
        </>
      )}
      <span className="note">
        by {change.author}, <time dateTime={change.at}>{moment(change.at)}</time>
      </span>
    </p>
  );
}

function Differences({ change: { kind, action, before, after } }: { change: Change }) {
  const specs: Specs = { ...(FIELDS[`${kind}s` as Kind] ?? ATTACHMENT), file_name: { label: "File" } };
  const names = Object.keys(specs).filter((name) => name in after);
  const lines = names.map((name) => {
    const spec = specs[name];
    const was = toTyped(spec, before[name]);
    return (
      <p key={name} className="note workshop-change">
        {spec.label}:{" "}
        {name in before && toWords(spec, was) && (
          <del>
            <Shown spec={spec} value={was} />
          </del>
        )}{" "}
        <ins>
          <Shown spec={spec} value={toTyped(spec, after[name])} />
        </ins>
      </p>
    );
  });
  if ("sha256" in before && !("file_name" in before)) {
    lines.push(
      <p key="file" className="note">
        The file was replaced by another of the same name.
      </p>,
    );
  }
  return action === "created" ? null : lines;
}
