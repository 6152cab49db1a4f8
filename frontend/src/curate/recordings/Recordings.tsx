import { keepPreviousData, useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api } from "../../api/client";
import { Button, Check, Tabs } from "../../design/controls";
import { Page } from "../../design/Page";
import { Empty } from "../../design/states";
import { useViewState } from "../../shell/useViewState";
import { DESCRIPTION } from "../forms/fields";
import { LinkPicker } from "../forms/LinkPicker";
import { Fault, Paged, Search, useCursor } from "../parts";
import { POLL_MILLISECONDS, type Row, useOverview } from "../requests";
import { titleOf } from "../words";
import { DuplicatesLink } from "./Duplicates";
import { allMatching, type Filters } from "./many";
import { RecordingLine } from "./RecordingLine";
import { Selection } from "./Selection";

const NO_LINKS = { dance_id: "", performer_id: "", performance_id: "", rig_id: "" };
const LINKS = Object.keys(NO_LINKS) as (keyof typeof NO_LINKS)[];
const SHOWN: Record<string, { name: string; filters: Filters }> = {
  all: { name: "All", filters: {} },
  draft: { name: "Drafts", filters: { status: "draft" } },
  published: { name: "Published", filters: { status: "published" } },
  withdrawn: { name: "Withdrawn", filters: { status: "withdrawn" } },
  pending: { name: "Being read", filters: { state: "pending" } },
  failed: { name: "Failed", filters: { state: "failed" } },
  none: { name: "No capture", filters: { state: "none" } },
};

export function Recordings() {
  const [view, setView] = useViewState({ show: "all", q: "", cursor: "", ...NO_LINKS });
  const { show, cursor: _, ...narrowed } = view;
  const overview = useOverview().data;
  const total = overview && Object.values(overview.status).reduce((sum, number) => sum + number, 0);
  const counts: Record<string, number | undefined> = { all: total, ...overview?.status, ...overview?.state };
  const tabs = Object.entries(SHOWN)
    .filter(([tab]) => counts[tab] || tab === show || tab === "all")
    .map(([tab, { name }]) => [tab, `${name} (${(counts[tab] ?? 0).toLocaleString("en")})`]);
  const linked = LINKS.filter((link) => view[link]).length;
  const [unfolded, setUnfolded] = useState(linked > 0);
  const filters = { ...narrowed, ...SHOWN[show]?.filters };

  const add = (
    <Link href="/curate/add" className="button primary">
      Add captures
    </Link>
  );
  if (total === 0) {
    return (
      <Page title="Recordings">
        <Empty title="The floor is empty">
          <p>Bring a folder of captures, with your spreadsheet if you have one. Nothing is public until you say so.</p>
          <p className="workshop-pages">{add}</p>
        </Empty>
      </Page>
    );
  }
  return (
    <Page
      title="Recordings"
      actions={
        <>
          <DuplicatesLink />
          {add}
        </>
      }
    >
      <div className="stack">
        <div className="row">
          <Search
            label="Search by title, dance, performer or file"
            value={view.q}
            onChange={(q) => setView({ q, cursor: "" }, { replace: Boolean(view.q) })}
          />
          <Button aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
            Filters{linked > 0 && ` (${linked})`}
          </Button>
          {(linked > 0 || view.q) && (
            <Button look="quiet" onClick={() => setView({ ...NO_LINKS, q: "", cursor: "" })}>
              Clear
            </Button>
          )}
        </div>
        {unfolded && (
          <div className="workshop-fields">
            {LINKS.map((link) => (
              <LinkPicker
                key={link}
                label={DESCRIPTION[link].label}
                kind={DESCRIPTION[link].kind}
                existingOnly
                value={view[link]}
                onChange={(id) => setView({ [link]: id, cursor: "" })}
              />
            ))}
          </div>
        )}
        <Tabs
          label="Show"
          tabs={Object.fromEntries(tabs)}
          value={show}
          onChange={(tab) => setView({ show: tab, cursor: "" })}
        />
      </div>
      <RecordingList filters={filters} />
    </Page>
  );
}

/** The recordings that pass some filters, to open or to act on together. */
export function RecordingList({ filters }: { filters: Filters }) {
  const cursor = useCursor();
  const list = api.useQuery(
    "get",
    "/api/v1/curation/recordings",
    { params: { query: { ...filters, cursor } } },
    {
      placeholderData: keepPreviousData,
      refetchInterval: ({ state }) => state.data?.items.some((row) => row.state === "pending") && POLL_MILLISECONDS,
    },
  );
  // Other filters hide the selected rows, and nothing unseen should be acted on.
  const scope = JSON.stringify(filters);
  const [selection, setSelection] = useState({ scope, rows: [] as Row[] });
  const selected = selection.scope === scope ? selection.rows : [];
  const select = (rows: Row[]) => setSelection({ scope, rows });
  const ids = new Set(selected.map((row) => row.id));
  const selectAll = useMutation({ mutationFn: () => allMatching(filters), onSuccess: select });
  const listed = new Map(list.data?.items.map((row) => [row.id, row]));

  function toggle(rows: Row[], checked: boolean) {
    const others = selected.filter((row) => !rows.some(({ id }) => id === row.id));
    select(checked ? [...others, ...rows] : others);
  }

  return (
    <>
      <Paged query={list} empty={<Empty title="No recording here" />}>
        {(rows) => (
          <>
            <div className="row workshop-select">
              <Check checked={rows.every((row) => ids.has(row.id))} onChange={(checked) => toggle(rows, checked)}>
                {cursor || list.data?.cursor ? "Select this page" : "Select all"}
              </Check>
              {(cursor || list.data?.cursor) && (
                <Button look="quiet small" disabled={selectAll.isPending} onClick={() => selectAll.mutate()}>
                  Select every page
                </Button>
              )}
              <Fault error={selectAll.error} />
            </div>
            <ul className="workshop-lines" aria-label="Recordings" aria-busy={list.isPlaceholderData}>
              {rows.map((row) => (
                <RecordingLine key={row.id} row={row}>
                  <Check checked={ids.has(row.id)} onChange={(checked) => toggle([row], checked)}>
                    <span className="visually-hidden">Select {titleOf(row)}</span>
                  </Check>
                </RecordingLine>
              ))}
            </ul>
          </>
        )}
      </Paged>
      <Selection
        key={scope}
        rows={selected.map((row) => ({ ...row, state: listed.get(row.id)?.state ?? row.state }))}
        clear={() => select([])}
      />
    </>
  );
}
