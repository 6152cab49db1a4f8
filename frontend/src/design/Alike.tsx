import { keepPreviousData } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client";
import { clamp } from "../player/vectors";
import { useViewState } from "../shell/useViewState";
import { RecordingCard } from "./cards";
import { Check, useDraft } from "./controls";
import { Section } from "./Page";
import { Empty, Loaded, Loading, type Query } from "./states";

type Ranking = { state?: Schemas["Similar"]["state"]; items: Schemas["Neighbour"][] };

/** The share of style in a comparison, as the address has it: 0 compares motion alone, 1 style alone. */
export function useWeight(): [number, (weight: number) => void] {
  const [view, setView] = useViewState({ weight: 0.5 });
  return [clamp(view.weight, 0, 1), (weight) => setView({ weight }, { replace: true })];
}

export function WeightSlider() {
  const [style, setStyle] = useDraft(...useWeight());
  const percent = Math.round(style * 100);
  return (
    <div className="weight">
      <span>Moves alike</span>
      <input
        type="range"
        min={0}
        max={1}
        step={0.05}
        value={style}
        aria-label="Balance of motion and style"
        aria-valuetext={`${100 - percent}% motion, ${percent}% style`}
        onChange={(event) => setStyle(event.target.valueAsNumber)}
      />
      <span>Feels alike</span>
    </div>
  );
}

export const useDistancesShown = () => useViewState({ distances: false })[0].distances;

export function DistancesCheck() {
  const [view, setView] = useViewState({ distances: false });
  return (
    <Check checked={view.distances} onChange={(distances) => setView({ distances }, { replace: true })}>
      Numbers
    </Check>
  );
}

/** Options for a query of a recording's relatives: ask again until it has been analysed. */
export const UNTIL_ANALYSED = {
  placeholderData: keepPreviousData,
  refetchInterval: ({ state }: { state: { data?: Pick<Ranking, "state"> } }) => state.data?.state === "pending" && 3000,
};

/** Why a recording has no relatives to show. */
export function Unranked({ state }: Pick<Ranking, "state">) {
  if (state === "pending") return <Loading>Still being analysed. Its relatives will appear here.</Loading>;
  if (state === "too_weak") {
    return (
      <Empty title="Too uncertain to compare">
        Nearly all of its motion could be estimated only weakly, so it is not compared with other dances.
      </Empty>
    );
  }
  if (state !== "too_short") return <Empty title="Nothing to compare it with yet" />;
  return <Empty title="Too short to compare">This clip ends before one whole movement can be read.</Empty>;
}

interface AlikeProps {
  /** Asked with `useWeight`. */
  query: Query<Ranking> & { isPlaceholderData: boolean };
  /** More to say on each card. */
  remarks?: (other: Schemas["Neighbour"]) => ReactNode;
}

/** The nearest recordings, under the slider that ranks them. */
export function Alike({ query, remarks }: AlikeProps) {
  const distances = useDistancesShown();
  const ranked = Boolean(query.data?.items.length);
  return (
    <Section
      title="Danced alike"
      lede={ranked && "Nearest first, judged by movement alone. Slide between the same steps and the same manner."}
      actions={
        ranked && (
          <>
            <WeightSlider />
            <DistancesCheck />
          </>
        )
      }
    >
      <Loaded query={query}>
        {({ state, items }) =>
          ranked ? (
            <ol className="cards" aria-busy={query.isPlaceholderData}>
              {items.map((other) => (
                <RecordingCard key={other.id} recording={other} whole>
                  <p className="note row">
                    {remarks?.(other)}
                    {distances && <span>Distance {other.distance.toFixed(2)}</span>}
                  </p>
                </RecordingCard>
              ))}
            </ol>
          ) : (
            <Unranked state={state} />
          )
        }
      </Loaded>
      {ranked && distances && (
        <p className="note legend">A distance of 0 is the same movement, and about 1 is unrelated movement.</p>
      )}
    </Section>
  );
}
