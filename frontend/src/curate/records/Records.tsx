import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { capitalised, caption, count } from "../../design/format";
import { Page } from "../../design/Page";
import { Empty } from "../../design/states";
import { useViewState } from "../../shell/useViewState";
import { FIELDS } from "../forms/fields";
import { Form } from "../forms/RecordForm";
import { Paged, Search, useCursor } from "../parts";
import { createRecord, type Named, type NamedKind, useNamedList, type Values } from "../requests";
import { NOUNS, nameOf } from "../words";

const LEDES: Record<NamedKind, string> = {
  dances: "Each dance is described once, for all of its recordings.",
  performers: "The people who danced. Their personal details are private unless you say otherwise.",
  performances: "The occasions: when and where, what was worn and what was heard.",
  rigs: "The equipment that made the captures, and how its joints are named.",
};

function about(record: Named): string {
  if ("country" in record) return caption(record.country, record.region, record.first_known);
  if ("system" in record) return caption(record.system, record.software);
  if ("place" in record) return caption(record.place, record.date);
  return caption(record.pseudonym && `Shown as ${record.pseudonym}`, !record.consent && "No consent noted");
}

export function Records({ kind }: { kind: NamedKind }) {
  const [view, setView] = useViewState({ q: "", cursor: "" });
  const list = useNamedList(kind, { q: view.q, cursor: useCursor() });
  const noun = NOUNS[kind];
  const add = (
    <Link href={`/curate/${kind}/new`} className="button">
      New {noun}
    </Link>
  );
  const none = <Empty title={view.q ? `No ${noun} found` : `No ${noun}s yet`} />;
  return (
    <Page title={`${capitalised(noun)}s`} lede={LEDES[kind]} actions={add}>
      <div className="stack">
        <Search
          label={`Search the ${noun}s`}
          value={view.q}
          onChange={(q) => setView({ q, cursor: "" }, { replace: Boolean(view.q) })}
        />
        <Paged query={list} empty={none}>
          {(records) => (
            <ul className="workshop-lines">
              {records.map((record) => (
                <li key={record.id}>
                  <div>
                    <Link href={`/curate/${kind}/${record.id}`} className="workshop-title">
                      {nameOf(record)}
                    </Link>
                    <p className="note">{about(record)}</p>
                  </div>
                  <span className="note">{count(record.recordings, "recording")}</span>
                </li>
              ))}
            </ul>
          )}
        </Paged>
      </div>
    </Page>
  );
}

export function NewRecord({ kind }: { kind: NamedKind }) {
  async function save(values: Values) {
    const record = await createRecord(kind, values);
    navigate(`/curate/${kind}/${record.id}`, { replace: true });
    return record;
  }
  return (
    <Page title={`New ${NOUNS[kind]}`}>
      <div className="workshop-sheet">
        <Form id={kind} specs={FIELDS[kind]} record={{}} save={save} verb={`Add the ${NOUNS[kind]}`} />
      </div>
    </Page>
  );
}
