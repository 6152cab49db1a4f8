import "../tree/chart/chart.css";
import "./neighbours.css";
import { keepPreviousData } from "@tanstack/react-query";
import { Link, useParams } from "wouter";
import { useSearch } from "wouter/use-browser-location";
import { api, type Schemas } from "../api/client";
import { UNTIL_ANALYSED, Unranked, useWeight, WeightSlider } from "../design/Alike";
import { Marks } from "../design/cards";
import { Check } from "../design/controls";
import { caption } from "../design/format";
import { Legend, Swatch } from "../design/Legend";
import { Page } from "../design/Page";
import { provenanceOf } from "../design/provenance";
import { Empty, Loaded, Loading } from "../design/states";
import { Terms } from "../design/Terms";
import { useDanceColours } from "../design/useDanceColours";
import { Unavailable } from "../shell/Unavailable";
import { useViewState } from "../shell/useViewState";
import { useSize } from "../tree/chart/useSize";
import { distanceAt, nearest } from "./layout";
import { Rings } from "./Rings";

const SHOWN = 36;
const SHOWN_ON_A_PHONE = 22;
/** All that the server gives: for the wider view, and to leave enough once one performer is hidden. */
const MOST_ASKED = 100;
const LISTED = 10;

export default function Neighbours() {
  const { id } = useParams<{ id: string }>();
  const [view, setView] = useViewState({ others: false, more: false, preview: "" });
  const [weight] = useWeight();
  const preview = view.preview || undefined;
  const recording = api.useQuery(
    "get",
    "/api/v1/recordings/{id}",
    { params: { path: { id }, query: { preview } } },
    { placeholderData: keepPreviousData },
  );
  const map = api.useQuery(
    "get",
    "/api/v1/recordings/{id}/neighbours",
    { params: { path: { id }, query: { limit: view.others || view.more ? MOST_ASKED : SHOWN, preview } } },
    UNTIL_ANALYSED,
  );
  const centre = recording.data;
  if (!centre) return <Unavailable query={recording} />;

  const watch = `/recordings/${centre.id}${preview ? `?${new URLSearchParams({ preview })}` : ""}`;
  if (!centre.has_motion) {
    return (
      <Page title={`Around ${centre.title}`}>
        <Empty title="No motion to compare">
          <Link href={watch}>This record</Link> has no motion capture.
        </Empty>
      </Page>
    );
  }
  return (
    <div className="gallery">
      <Page
        title={`Around ${centre.title}`}
        lede={
          <>
            {caption(centre.dance?.name, centre.dance?.country, centre.performer?.name)} <Marks of={centre} />
            <Terms dancers={[centre]} />
          </>
        }
      >
        <div className="gallery-bar">
          <div className="row">
            <WeightSlider />
            {centre.performer && (
              <Check checked={view.others} onChange={(others) => setView({ others })}>
                Hide the same performer
              </Check>
            )}
            <Check checked={view.more} onChange={(more) => setView({ more })}>
              Show more
            </Check>
          </div>
          <div className="row">
            <Link className="button primary small" href={watch}>
              Watch this recording
            </Link>
            {centre.status === "published" && !centre.too_short && (
              <Link className="button small" href={`/tree?focus=${centre.id}`}>
                Its place in the tree
              </Link>
            )}
          </div>
        </div>
        <Loaded query={map}>
          {({ state, items }) => {
            if (!items.length) return <Unranked state={state} />;
            const neighbours = items.filter((item) => item.id !== centre.id && !(view.others && item.same_performer));
            if (neighbours.length)
              return (
                <Room
                  centre={centre}
                  neighbours={neighbours}
                  weight={weight}
                  more={view.more}
                  busy={map.isPlaceholderData}
                />
              );
            if (map.isPlaceholderData) return <Loading />;
            return <Empty title="All of its neighbours are by the same performer" />;
          }}
        </Loaded>
      </Page>
    </div>
  );
}

function Room(props: {
  centre: Schemas["RecordingDetail"];
  neighbours: Schemas["Dot"][];
  weight: number;
  more: boolean;
  busy: boolean;
}) {
  const { centre, neighbours, weight } = props;
  const [frame, size] = useSize();
  const colourOf = useDanceColours();
  const carried = new URLSearchParams(useSearch());
  carried.delete("preview");
  const linkTo = (id: string) => `/recordings/${id}/neighbours${carried.size ? `?${carried}` : ""}`;
  const side = size ? Math.min(size.width, size.height) : 0;
  const most = side < 500 ? SHOWN_ON_A_PHONE * (props.more ? 2 : 1) : props.more ? MOST_ASKED : SHOWN;
  const shown = nearest(neighbours, weight, most);
  const dances = new Map(shown.map(({ dance }) => [dance?.id, dance?.name ?? "Dance not known"]));
  const marks = [...new Set(shown.flatMap((each) => provenanceOf(each.group ?? each)?.toLowerCase() ?? []))];
  return (
    <div className="gallery-room" aria-busy={props.busy}>
      <div>
        <div ref={frame} className="rings-frame">
          {size && (
            <Rings centre={centre} neighbours={neighbours} weight={weight} most={most} side={side} linkTo={linkTo} />
          )}
        </div>
        <Legend items={[...dances].map(([id, label]) => ({ label, colour: colourOf(id) }))}>
          The nearer a recording is to the dancer in the middle, the more alike they are; farther out, colour fades to
          grey. Each ring is marked with its dissimilarity: 0 is the same movement, and about 1 is unrelated movement.
          Recordings that are like each other lie in the same direction. Choose one to put it in the middle.
          {shown.some((each) => each.same_performer) &&
            " A star marks the same performer, whose habits can make any two dances look alike."}
          {shown.some((each) => each.group) && " A group is one dot, placed by its nearest dancer."}
          {marks.length > 0 && ` A dashed rim marks what was not captured from a person: ${marks.join(", or ")}.`}
        </Legend>
      </div>
      <aside className="stack" aria-label="Nearest first">
        <h2 className="eyebrow">Nearest first</h2>
        <ol className="rings-list">
          {shown.slice(0, LISTED).map((other) => (
            <li key={other.id}>
              <Link href={linkTo(other.id)}>{(other.group ?? other).title}</Link>
              <span className="note">{distanceAt(other, weight).toFixed(2)}</span>
              <span className="note">
                <Swatch colour={colourOf(other.dance?.id)} />
                {caption(other.dance?.name, other.same_performer ? "★ same performer" : other.performer?.name)}{" "}
                <Marks of={other} />
              </span>
              {centre.status === "published" && (
                <Link
                  className="note"
                  href={`/compare?a=${centre.id}&b=${other.id}`}
                  aria-label={`Compare with ${other.title}`}
                >
                  Compare
                </Link>
              )}
            </li>
          ))}
        </ol>
      </aside>
    </div>
  );
}
