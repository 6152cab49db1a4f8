import { keepPreviousData } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, type Schemas } from "../../api/client";
import { RecordingCard } from "../../design/cards";
import { Check, WeightSlider } from "../../design/controls";
import { Section } from "../../design/Page";
import { Empty, Loaded, Loading } from "../../design/states";
import { clamp } from "../../player/vectors";
import { useViewState } from "../../shell/useViewState";

const SHOWN = 8;
const POLL_MILLISECONDS = 3000;

export function Similar({ recording, preview }: { recording: Schemas["RecordingDetail"]; preview?: string }) {
  const [view, setView] = useViewState({ weight: 0.5, distances: false });
  const weight = clamp(view.weight, 0, 1);
  const query = api.useQuery(
    "get",
    "/api/v1/recordings/{id}/similar",
    { params: { path: { id: recording.id }, query: { limit: SHOWN, style_weight: weight, preview } } },
    {
      placeholderData: keepPreviousData,
      refetchInterval: ({ state }) => state.data?.state === "pending" && POLL_MILLISECONDS,
    },
  );
  const ranked = Boolean(query.data?.items.length);
  return (
    <Section
      title="Danced alike"
      lede={ranked && "Nearest first, judged by movement alone. Slide between the same steps and the same manner."}
      actions={
        ranked && (
          <>
            <WeightSlider value={weight} onChange={(next) => setView({ weight: next }, { replace: true })} />
            <Check checked={view.distances} onChange={(distances) => setView({ distances }, { replace: true })}>
              Numbers
            </Check>
          </>
        )
      }
    >
      <Loaded query={query}>
        {({ state, items }) => {
          if (state === "too_short") {
            return <Empty title="Too short to compare">This clip ends before one whole movement can be read.</Empty>;
          }
          if (state === "pending") return <Loading>Still being analysed. Its relatives will appear here.</Loading>;
          if (!items.length) return <Empty title="Nothing to compare it with yet" />;
          return (
            <ol className="cards" aria-busy={query.isPlaceholderData}>
              {items.map((other) => (
                <RecordingCard key={other.id} recording={other}>
                  <p className="note row">
                    {recording.status === "published" && (
                      <Link
                        href={`/compare?a=${recording.id}&b=${other.id}`}
                        aria-label={`Compare with ${other.title}`}
                      >
                        Compare
                      </Link>
                    )}
                    {view.distances && <span>Distance {other.distance.toFixed(2)}</span>}
                    {other.performer && other.performer.id === recording.performer?.id && (
                      <span className="mark">Same performer</span>
                    )}
                  </p>
                </RecordingCard>
              ))}
            </ol>
          );
        }}
      </Loaded>
      {ranked && view.distances && (
        <p className="note legend">A distance of 0 is the same movement, and about 1 is unrelated movement.</p>
      )}
    </Section>
  );
}
