import type { ReactNode } from "react";
import { Link } from "wouter";
import { api, client, type Schemas } from "../api/client";
import { capitalised } from "../design/format";
import { Page } from "../design/Page";
import { Empty } from "../design/states";
import { Erase } from "./Erase";
import { specsOf } from "./forms/fields";
import { LinkedName, Shown } from "./forms/Shown";
import { toTyped, toWords } from "./forms/values";
import { Paged, useCursor } from "./parts";
import { Restore } from "./Restore";
import { byId, type Kind, type NamedKind, useIsAdministrator } from "./requests";
import { moment, NOUNS } from "./words";

type Change = Schemas["Change"];

/** The changes of one record or of all, each with the `action` that it offers. */
function Changes({ of, action }: { of?: string; action: (change: Change) => ReactNode }) {
  const query = { record_id: of, cursor: useCursor(), limit: 30 };
  const history = api.useQuery("get", "/api/v1/curation/history", { params: { query } });
  return (
    <Paged
      query={history}
      empty={<Empty title={of ? "The history holds nothing of it" : "Nothing has happened yet"} />}
    >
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
function EraseDeleted({ change: { kind, record_id, name } }: { change: Change }) {
  if (!useIsAdministrator() || (kind !== "recording" && kind !== "performer")) return null;
  const erase = () => client.POST(`/api/v1/curation/${kind}s/{id}/erase`, byId(record_id));
  return (
    <Erase name={name} look="quiet small" act={erase}>
      <p>All that the history holds of this {kind} goes. So do other dancers’ recordings from the same files.</p>
    </Erase>
  );
}

export function RecordHistory({ id }: { id: string }) {
  return <Changes of={id} action={(change) => change.restorable && <Restore change={change} />} />;
}

function Heading({ change, named }: { change: Change; named?: boolean }) {
  const kind = `${change.kind}s` as Kind;
  const { name } = change;
  const href = name && change.action !== "erased" && kind in NOUNS && `/curate/${kind}/${change.record_id}?tab=history`;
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

function Differences({ change }: { change: Change }) {
  const { kind, action, before, after } = change;
  const specs = specsOf(kind);
  if (action === "deleted") return <LastDescription change={change} />;
  if (after.merged_into) {
    const [kinds, id] = [`${kind}s` as NamedKind, String(after.merged_into)];
    return (
      <p className="note">
        Into{" "}
        <Link href={`/curate/${kinds}/${id}`}>
          <LinkedName kind={kinds} id={id} />
        </Link>
      </p>
    );
  }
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

function LastDescription({ change: { kind, before } }: { change: Change }) {
  return Object.entries(specsOf(kind)).map(([name, spec]) => {
    const value = toTyped(spec, before[name]);
    // A recording's performance goes with its last dancer, and has a line of its own.
    if (!before[name] || !toWords(spec, value) || name === "performance_id") return null;
    return (
      <p key={name} className="note workshop-change">
        {spec.label}: <Shown spec={spec} value={value} />
      </p>
    );
  });
}
