import "./collection.css";
import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../../api/client";
import { Tabs, useDraft } from "../../design/controls";
import { count } from "../../design/format";
import { Page } from "../../design/Page";
import { useViewState } from "../../shell/useViewState";
import { Facets, NO_FILTERS } from "./Facets";
import { DanceList, PerformerList, RecordingList } from "./lists";
import { Qualities, QualitySorts } from "./Qualities";

const KINDS = { recordings: "Exhibits", dances: "Dances", performers: "Performers" };
const SORTS = {
  title: "Title",
  "-added": "Newest in the museum",
  first_known: "Oldest dance",
  "-first_known": "Youngest dance",
  "-duration": "Longest",
  duration: "Shortest",
};

export default function Collection() {
  const [view, setView] = useViewState({ show: "recordings", q: "", sort: "title", ...NO_FILTERS });
  const { show, sort, ...filters } = view;
  // The first word of a search is a step for Back; refining it is not.
  const [text, setText] = useDraft(view.q, (q) => setView({ q }, { replace: Boolean(view.q) }));
  const facets = api.useQuery(
    "get",
    "/api/v1/facets",
    { params: { query: { ...filters, grouped: true } } },
    { placeholderData: keepPreviousData },
  );
  const scales = api.useQuery("get", "/api/v1/measures").data?.items ?? [];
  const [unfolded, setUnfolded] = useState(false);
  const chosen = Object.values({ ...filters, q: [] }).flat().length;

  const search = (
    <input
      type="search"
      className="collection-search"
      aria-label="Search the collection"
      placeholder="Search a dance, a place, a performer…"
      maxLength={200}
      value={text}
      onChange={(event) => setText(event.target.value)}
    />
  );
  return (
    <Page title="The collection" actions={search}>
      <Tabs label="Show" tabs={KINDS} value={show} onChange={(kind) => setView({ show: kind })} />
      {show === "dances" || show === "performers" ? (
        <div className="collection-plain">
          {show === "dances" ? <DanceList q={view.q} /> : <PerformerList q={view.q} />}
        </div>
      ) : (
        <div className="collection">
          <div className="collection-bar row">
            <p role="status">{facets.data && count(facets.data.total, "exhibit")}</p>
            {(chosen > 0 || view.q) && (
              <button type="button" className="button small" onClick={() => setView({ ...NO_FILTERS, q: "" })}>
                Clear all
              </button>
            )}
            <button
              type="button"
              className="button small unfold"
              aria-expanded={unfolded}
              onClick={() => setUnfolded(!unfolded)}
            >
              Filters{chosen > 0 && ` (${chosen})`}
            </button>
            <label>
              <span>Sort by</span>
              <select value={sort} onChange={(event) => setView({ sort: event.target.value })}>
                {Object.entries(SORTS).map(([value, name]) => (
                  <option key={value} value={value}>
                    {name}
                  </option>
                ))}
                <QualitySorts scales={scales} />
              </select>
            </label>
          </div>
          <aside className={unfolded ? "facets unfolded" : "facets"} aria-label="Filters">
            {facets.data && <Facets facets={facets.data} chosen={filters} onChange={setView} />}
            {scales.length > 0 && (
              <Qualities scales={scales} chosen={filters.measure} onChange={(measure) => setView({ measure })} />
            )}
          </aside>
          <div>
            <RecordingList query={{ ...filters, sort }} />
          </div>
        </div>
      )}
    </Page>
  );
}
