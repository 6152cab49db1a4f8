import "./compare.css";
import { useEffect } from "react";
import { Link } from "wouter";
import { api, type Schemas } from "../api/client";
import { Tabs } from "../design/controls";
import { caption } from "../design/format";
import { Legend } from "../design/Legend";
import { Page, Section } from "../design/Page";
import { Empty } from "../design/states";
import { Duet, DuetChoice, Side } from "../moments/Duet";
import { Moment, Troupe } from "../moments/Troupe";
import { padded, spanText } from "../moments/timing";
import { together } from "../pages/recording/staging";
import { usePlayhead } from "../player/playhead";
import { figureColour } from "../player/Stage";
import { Unavailable } from "../shell/Unavailable";
import { useViewState } from "../shell/useViewState";
import { Choosing } from "./Choosing";
import { Signatures } from "./Signatures";

const SIDES = ["first", "second"] as const;
const MOTIFS = 6;

export default function Compare() {
  const [{ a, b }] = useViewState({ a: "", b: "" });
  const params = { query: { a, b, limit: MOTIFS } };
  const query = api.useQuery("get", "/api/v1/comparison", { params }, { enabled: Boolean(a && b) });
  if (!a || !b) return <Choosing first={a || b} />;
  return query.data ? <Pair key={a + b} comparison={query.data} /> : <Unavailable query={query} />;
}

/** Distances run from 0, for one and the same dance, to about 1, for two with nothing in common. */
function inWords(distance: number): string {
  return distance < 0.35
    ? "very much alike"
    : distance < 0.65
      ? "alike"
      : distance < 0.9
        ? "a little alike"
        : "unalike";
}

function Pair({ comparison }: { comparison: Schemas["Comparison"] }) {
  const [view, setView] = useViewState({ aspect: "motion", shared: 0 });
  const aspect = view.aspect === "style" ? "style" : "motion";
  const { shared } = comparison[aspect];
  const chosen: Schemas["SharedMotif"] | undefined = shared[view.shared - 1];
  const playhead = usePlayhead({ autoplay: true });

  // Both loop for as long as the shorter of their two moments.
  const moments = chosen && SIDES.map((side) => chosen[side].moments[0]);
  const length = moments ? Math.min(...moments.map(({ start, end }) => end - start)) : 0;
  const [from, to] = moments
    ? padded({ ...moments[0], end: moments[0].start + length }, comparison.first.duration)
    : [];
  const ahead = moments ? moments[1].start - moments[0].start : 0;
  useEffect(() => playhead.loop(from === undefined || to === undefined ? null : [from, to]), [playhead, from, to]);

  return (
    <Page
      eyebrow="Compare"
      title="Why are these alike?"
      lede={`In their steps, these two are ${inWords(comparison.motion.distance)}. In their manner, they are ${inWords(comparison.style.distance)}.`}
    >
      <Duet playhead={playhead}>
        {SIDES.map((side, index) => {
          const { id, title, dance, performer } = comparison[side];
          return (
            <Side
              key={side}
              sources={together([comparison[side]]).sources}
              playhead={playhead}
              offset={index * ahead}
              label={title}
              recording={comparison[side]}
              colours={[figureColour(index)]}
            >
              <Link href={`/recordings/${id}`}>{title}</Link>
              <span className="note">{caption(dance?.name, performer?.name, moments && spanText(moments[index]))}</span>
            </Side>
          );
        })}
      </Duet>

      <Section
        title="What they share"
        lede="Motifs are small movements that recur across the collection. Choose one, and the two dance it in step."
        actions={
          <>
            {chosen && (
              <button type="button" className="button small" onClick={() => setView({ shared: 0 })}>
                Play the whole dances
              </button>
            )}
            <Tabs
              label="Compare by"
              tabs={{ motion: "Moves alike", style: "Feels alike" }}
              value={aspect}
              onChange={(next) => setView({ aspect: next, shared: 0 })}
            />
          </>
        }
      >
        {!shared.length && <Empty title="They share no motif" />}
        <Troupe paused>
          <ol className="cards compare-shared">
            {shared.map((motif, index) => (
              <li key={`${motif.first.motif} ${motif.second.motif}`} className="card">
                <div className="poster compare-twins">
                  {SIDES.map((side) => (
                    <Moment key={side} recording={comparison[side]} {...motif[side].moments[0]} />
                  ))}
                </div>
                <DuetChoice chosen={motif === chosen} onChoose={() => setView({ shared: index + 1 })}>
                  {motif.distance
                    ? `Motifs ${motif.first.motif} and ${motif.second.motif}`
                    : `Motif ${motif.first.motif}`}
                </DuetChoice>
                <p className="note">
                  {caption(
                    motif.distance ? "Two variants" : "The same in both",
                    `${(100 * motif.weight).toFixed(1)}% of each signature`,
                  )}
                  {" · "}
                  <Link href={`/motifs/${aspect}-${motif.first.motif}`}>Who else dances it</Link>
                </p>
              </li>
            ))}
          </ol>
        </Troupe>
      </Section>

      <Section title="Their signatures">
        <Signatures comparison={comparison} />
        <Legend>
          Each strip runs through all of the museum’s motifs, like ones side by side, and glows where the recording uses
          them. Two strips that glow in the same places belong to dances that are alike.
        </Legend>
      </Section>
    </Page>
  );
}
