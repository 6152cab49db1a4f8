import "./tree.css";
import { Link } from "wouter";
import { api } from "../api/client";
import { Check, Tabs } from "../design/controls";
import { count } from "../design/format";
import { Page } from "../design/Page";
import { Empty, Loaded } from "../design/states";
import { Choice } from "./chart/Choice";
import { type Exhibits, FIELDS, leafOf } from "./exhibits";
import { MapRoom } from "./MapRoom";
import { TreeRoom } from "./TreeRoom";
import type { TreeOptions } from "./treeChart";
import { ASPECTS, TABS, type TreeState, useTreeView } from "./view";

const POLL_MILLISECONDS = 4000;

/** A museum's first recordings appear by themselves once they are analysed. */
const polling = {
  structuralSharing: false,
  refetchInterval: ({ state: { data } }: { state: { data?: { recordings: Exhibits } } }) =>
    data?.recordings.ids.length === 0 && data.recordings.left_out > 0 && POLL_MILLISECONDS,
};

export default function Tree() {
  const state = useTreeView();
  const { view, setView } = state;
  const { layout } = view;
  // Another tree has other branches, but the same leaves.
  const anew = { at: "", closed: [], focus: view.focus.includes(".") ? "" : view.focus };
  const isQuartets = (tab: string) => tab === "radial" || tab === "rectangular";
  return (
    <div className="gallery">
      <Page title="The tree of dances" lede="Every performance, branching by how it is danced and by nothing else.">
        <div className="gallery-bar">
          <Tabs
            label="View"
            tabs={TABS}
            value={layout}
            onChange={(tab) => setView({ layout: tab, ...(isQuartets(tab) && isQuartets(layout) ? { at: "" } : anew) })}
          />
          <div className="row">
            <Choice
              label="Group by"
              choices={ASPECTS}
              value={view.aspect}
              onChange={(aspect) => setView({ aspect, ...anew })}
            />
            <Choice label="Colour by" choices={FIELDS} value={view.colour} onChange={(colour) => setView({ colour })} />
            {isQuartets(layout) && (
              <Check checked={view.support} onChange={(support) => setView({ support })}>
                Quartet support
              </Check>
            )}
          </div>
        </div>
        {layout === "mds" || layout === "tsne" ? (
          <Plane {...state} method={layout} />
        ) : (
          <Branches {...state} layout={layout} />
        )}
      </Page>
    </div>
  );
}

/** An address may name any dancer of a group. */
const atLeaves = (view: TreeState["view"], exhibits: Exhibits) => ({
  ...view,
  focus: leafOf(exhibits, view.focus),
  to: leafOf(exhibits, view.to),
});

function Branches(props: TreeState & Pick<TreeOptions, "layout">) {
  const method = props.layout === "dendrogram" ? "dendrogram" : "quartets";
  const query = api.useQuery(
    "get",
    "/api/v1/tree",
    { params: { query: { aspect: props.view.aspect, method, leaves: "performances" } } },
    polling,
  );
  return (
    <Loaded query={query}>
      {(data) =>
        data.parents.length ? (
          <TreeRoom {...props} view={atLeaves(props.view, data.recordings)} data={data} />
        ) : (
          <Bare exhibits={data.recordings} />
        )
      }
    </Loaded>
  );
}

function Plane(props: TreeState & { method: "mds" | "tsne" }) {
  const { method, view } = props;
  const query = api.useQuery(
    "get",
    "/api/v1/map",
    { params: { query: { aspect: view.aspect, method, leaves: "performances" } } },
    polling,
  );
  return (
    <Loaded query={query}>
      {(data) =>
        data.x.length ? (
          <MapRoom {...props} view={atLeaves(view, data.recordings)} data={data} />
        ) : (
          <Bare exhibits={data.recordings} />
        )
      }
    </Loaded>
  );
}

function Bare({ exhibits: { left_out } }: { exhibits: Exhibits }) {
  return (
    <Empty title="The tree has no leaves yet">
      {left_out ? (
        <>
          <Link href="/collection">The collection</Link> has {count(left_out, "recording")}, still being analysed or too
          short or too uncertain to compare.
        </>
      ) : (
        "It grows with each recording that is published."
      )}
    </Empty>
  );
}
