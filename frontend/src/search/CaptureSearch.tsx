import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo } from "react";
import { client, type Schemas } from "../api/client";
import { RecordingCard } from "../design/cards";
import { Check, WeightSlider } from "../design/controls";
import { Section } from "../design/Page";
import { Empty, Failure, Loading } from "../design/states";
import { decodeMotion, type Motion } from "../player/motion";
import { Player } from "../player/Player";
import { usePlayhead } from "../player/playhead";
import { clamp } from "../player/vectors";
import { useViewState } from "../shell/useViewState";
import { Phrases } from "./Phrases";

function sending(file: File) {
  const form = new FormData();
  form.append("file", file);
  return { body: { file: file.name }, bodySerializer: () => form };
}

/** Relatives of the visitor's own file. `number` tells it from their others; the children choose what to look for. */
export function CaptureSearch(props: { file: File; number: number; phrase: boolean; children: ReactNode }) {
  const { file, number } = props;
  const [view, setView] = useViewState({ weight: 0.5, distances: false });
  const weight = clamp(view.weight, 0, 1);
  const query = useQuery({
    queryKey: ["search", number, weight],
    queryFn: async () =>
      (await client.POST("/api/v1/search", { ...sending(file), params: { query: { style_weight: weight } } })).data,
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const stream = query.data?.capture.motion;
  const motion = useMemo(
    () => stream && decodeMotion(Uint8Array.from(atob(stream), (letter) => letter.charCodeAt(0)).buffer),
    [stream],
  );
  if (query.error) return <Failure error={query.error} retry={query.refetch} />;
  if (!query.data || !motion) return <Loading>Reading your capture…</Loading>;

  const { capture, items } = query.data;
  return (
    <div className="stack">
      {props.children}
      <Warnings capture={capture} />
      {props.phrase ? (
        <Phrases
          own={{ source: motion, title: "Your capture", duration: capture.duration }}
          queryKey={["search", number]}
          find={async (span) =>
            (await client.POST("/api/v1/search/phrases", { ...sending(file), params: { query: span } })).data
          }
        />
      ) : (
        <div>
          <Own motion={motion} />
          <Section
            title="Danced alike"
            lede="Nearest first. Slide between the same steps and the same manner."
            actions={
              <>
                <WeightSlider value={weight} onChange={(next) => setView({ weight: next }, { replace: true })} />
                <Check checked={view.distances} onChange={(distances) => setView({ distances }, { replace: true })}>
                  Numbers
                </Check>
              </>
            }
          >
            {!items.length && <Empty title="Nothing to compare it with yet" />}
            <ol className="cards" aria-busy={query.isPlaceholderData}>
              {items.map((other) => (
                <RecordingCard key={other.id} recording={other}>
                  {view.distances && <p className="note">Distance {other.distance.toFixed(2)}</p>}
                </RecordingCard>
              ))}
            </ol>
          </Section>
        </div>
      )}
    </div>
  );
}

function Own({ motion }: { motion: Motion }) {
  return (
    <div className="search-own">
      <Player sources={[motion]} playhead={usePlayhead({ autoplay: true })} label="Your capture" />
    </div>
  );
}

function Warnings({ capture }: { capture: Schemas["Capture"] }) {
  const several = capture.dancers > 1 ? [`The file holds ${capture.dancers} dancers. The first was searched for.`] : [];
  const warnings = [...several, ...capture.warnings];
  if (!warnings.length) return null;
  return (
    <ul className="note" aria-label="About your capture">
      {warnings.map((warning) => (
        <li key={warning}>{warning}</li>
      ))}
    </ul>
  );
}
