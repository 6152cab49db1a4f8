import "../tree/chart/chart.css";
import "./timeline.css";
import { keepPreviousData } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { Link } from "wouter";
import { api, type Schemas } from "../api/client";
import { marksOf, Poster, provenanceOf } from "../design/cards";
import { Check, Tabs } from "../design/controls";
import { caption } from "../design/format";
import { Legend } from "../design/Legend";
import { Page, Section } from "../design/Page";
import { Empty, Loaded, Loading } from "../design/states";
import { useDanceColours } from "../design/useDanceColours";
import { useViewState } from "../shell/useViewState";
import { Choice } from "../tree/chart/Choice";
import { ASPECTS, oneOf } from "../tree/view";
import { Chronicle } from "./Chronicle";
import { DASHES, type Dance, isLocated } from "./links";
import { DanceLabel, Pair, Relatives } from "./Relatives";

const WorldMap = lazy(() => import("./WorldMap"));
const Film = lazy(() => import("./Film"));

const VIEWS = { time: "Through time", world: "Across the world", film: "Evolution film" };
const SHARED = { origin: "Country", gender: "Gender", formation: "Solo, couple or group" };
const CLOSEST = { 1: "The closest", 2: "The closest 2", 3: "The closest 3", 5: "The closest 5" };
const ORDERS = { chronological: "Through time", geographical: "Ever farther from home" };
const RELATIONS = {
  parent: "Parent to child: alike, and one is older",
  sibling: "Siblings: alike, and their dates overlap",
  undated: "Alike, but a date is unknown",
};
const PAIRS_SHOWN = 6;
/** A film starts from its beginning, whatever moment of another the address held. */
const REWOUND = { t: "", start: "", end: "" };

function useLineageView() {
  const [view, setView] = useViewState({
    view: "time",
    dance: "",
    same: [],
    closest: "2",
    aspect: "both",
    order: "chronological",
    at: "",
    ...REWOUND,
  });
  const known = {
    view: oneOf(VIEWS, view.view),
    same: (Object.keys(SHARED) as (keyof typeof SHARED)[]).filter((field) => view.same.includes(field)),
    closest: Object.hasOwn(CLOSEST, view.closest) ? view.closest : "2",
    aspect: oneOf(ASPECTS, view.aspect),
    order: oneOf(ORDERS, view.order),
  };
  return { view: { ...view, ...known }, setView };
}

type RoomProps = ReturnType<typeof useLineageView> & { lineage: Schemas["Lineage"] };

export default function Timeline() {
  const state = useLineageView();
  const { view, setView } = state;
  const { same, aspect } = view;
  const query = api.useQuery(
    "get",
    "/api/v1/lineage",
    { params: { query: { same, aspect, closest: Number(view.closest) } } },
    { placeholderData: keepPreviousData },
  );
  return (
    <div className="gallery">
      <Page title="Lines of resemblance" lede="Dances that move alike, followed through time and across borders.">
        <div className="gallery-bar">
          <Tabs
            label="View"
            tabs={VIEWS}
            value={view.view}
            onChange={(tab) => setView({ view: tab, at: "", ...REWOUND })}
          />
          {view.view !== "film" && (
            <div className="row">
              <Choice label="Link by" choices={ASPECTS} value={aspect} onChange={(next) => setView({ aspect: next })} />
              <Choice
                label="For each dance"
                choices={CLOSEST}
                value={view.closest}
                onChange={(closest) => setView({ closest })}
              />
            </div>
          )}
        </div>
        <Loaded query={query}>
          {(lineage) => {
            if (!lineage.dances.length) {
              return (
                <Empty title="No dances to follow yet">
                  A dance appears here once one of its recordings is published and analysed.
                </Empty>
              );
            }
            return view.view === "film" ? (
              <Cinema {...state} lineage={lineage} />
            ) : (
              <Lineage {...state} lineage={lineage} />
            );
          }}
        </Loaded>
      </Page>
    </div>
  );
}

function Lineage({ lineage, view, setView }: RoomProps) {
  const { dances, links, across_borders } = lineage;
  const colourOf = useDanceColours();
  const byId = new Map(dances.map((dance) => [dance.id, dance]));
  const chosen = byId.get(view.dance);
  const shown = { dances, links, chosen: chosen?.id ?? "" };
  const onMap = view.view === "world";
  const homeless = dances.filter((dance) => !isLocated(dance));
  const choose = (dance: string, at = "") => setView({ dance, at });
  return (
    <>
      <p className="lineage-caveat">{lineage.caveat}</p>
      <div className="gallery-room lineage-room">
        <div>
          {onMap ? (
            <Suspense fallback={<Loading />}>
              <WorldMap {...shown} at={view.at} onMove={(at) => setView({ at }, { replace: true })} onChoose={choose} />
            </Suspense>
          ) : (
            <Chronicle {...shown} onChoose={choose} />
          )}
          <ul className="lineage-key note" aria-label="Kinds of link">
            {Object.entries(RELATIONS).map(([relation, meaning]) => (
              <li key={relation}>
                <svg width={34} height={12} aria-hidden="true">
                  <path
                    d={relation === "parent" ? "M1 6H32M26 2L32 6L26 10" : "M1 6H32"}
                    strokeDasharray={DASHES[relation as keyof typeof DASHES]}
                  />
                </svg>
                {meaning}
              </li>
            ))}
          </ul>
          <Legend
            items={
              onMap
                ? dances
                    .filter((dance) => !homeless.includes(dance))
                    .map(({ id, name }) => ({ label: name, colour: colourOf(id) }))
                : []
            }
          >
            {onMap
              ? "Each dot is a dance, placed by its country; several from one country stand in a ring, clockwise from the oldest. "
              : "Each row is a dance, and its bar covers the years in which it may first have been known; it is dotted where that has no known limit. Long empty stretches of time are shortened. "}
            The heavier a line, the more alike the two dances. Dates that overlap, or are unknown, never make a parent.
            {onMap &&
              dances.some((dance) => provenanceOf(dance.example)) &&
              " A hollow dot is a dance shown by a synthetic study or an estimate from video."}
            {onMap &&
              homeless.length > 0 &&
              ` Not on the map, for want of a country: ${homeless.map(({ name }) => name).join(", ")}.`}
          </Legend>
        </div>
        <aside className="stack" aria-label="Look closer">
          <fieldset className="lineage-pruning">
            <legend className="note">Link only dances known to share</legend>
            {Object.entries(SHARED).map(([field, name]) => (
              <Check
                key={field}
                checked={view.same.some((each) => each === field)}
                onChange={(on) =>
                  setView({ same: on ? [...view.same, field] : view.same.filter((each) => each !== field) })
                }
              >
                {name}
              </Check>
            ))}
          </fieldset>
          {chosen ? (
            <>
              <div className="gallery-chosen" aria-live="polite">
                <DanceLabel dance={chosen}>
                  <div className="row">
                    <button
                      type="button"
                      className="button primary small"
                      onClick={() => setView({ view: "film", at: "", ...REWOUND })}
                    >
                      Watch it evolve
                    </button>
                    <Link className="button small" href={`/dances/${chosen.id}`}>
                      Its story
                    </Link>
                  </div>
                </DanceLabel>
              </div>
              <Relatives dance={chosen} dances={byId} links={links} onChoose={choose} />
            </>
          ) : (
            <p className="note" role="status">
              {links.length
                ? "Choose a dance to see its parents, children and siblings."
                : "With these choices, no two dances are linked."}
            </p>
          )}
        </aside>
      </div>
      <Section
        title="Closest across borders"
        lede="The pairs from two different countries that move most alike. A distance of 0 is the same movement, and about 1 is unrelated movement."
      >
        {across_borders.length ? (
          <ol className="lineage-pairs">
            {across_borders.slice(0, PAIRS_SHOWN).map((link) => (
              <Pair key={`${link.source} ${link.target}`} link={link} dances={byId} />
            ))}
          </ol>
        ) : (
          <Empty title="No pair crosses a border">
            It takes two dances with known and different countries, which pass the choices above.
          </Empty>
        )}
      </Section>
    </>
  );
}

function Cinema({ lineage: { dances }, view, setView }: RoomProps) {
  const chosen = dances.find(({ id }) => id === view.dance);
  const start = (dance: string) => setView({ dance, ...REWOUND });
  if (!chosen) return <Openings dances={dances} onChoose={start} />;
  return (
    <>
      <div className="gallery-bar">
        <div className="row">
          <Choice
            label="Start from"
            choices={Object.fromEntries(dances.map(({ id, name }) => [id, name]))}
            value={chosen.id}
            onChange={start}
          />
          <Choice
            label="Travel"
            choices={ORDERS}
            value={view.order}
            onChange={(order) => setView({ order, ...REWOUND })}
          />
        </div>
      </div>
      <Suspense fallback={<Loading />}>
        <Film dance={chosen.id} order={view.order} />
      </Suspense>
    </>
  );
}

function Openings({ dances, onChoose }: { dances: Dance[]; onChoose: (id: string) => void }) {
  return (
    <div className="stack">
      <p className="prose">
        Choose where to begin. One figure will dance from there into each dance that follows, without a cut.
      </p>
      <ul className="cards film-openings">
        {dances.map(({ id, name, first_known, country, example }) => (
          <li key={id} className="card">
            <Poster url={(example.group ?? example).poster_url} {...marksOf(example.group ?? example)} />
            <button type="button" className="card-title" onClick={() => onChoose(id)}>
              {name}
            </button>
            <p className="note">{caption(first_known, country)}</p>
          </li>
        ))}
      </ul>
    </div>
  );
}
