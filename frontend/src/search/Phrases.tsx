import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link } from "wouter";
import { client, type Schemas } from "../api/client";
import { DistancesCheck, Unranked, useDistancesShown } from "../design/Alike";
import { Check, useDraft } from "../design/controls";
import { caption, roundTime } from "../design/format";
import { Legend, Swatch } from "../design/Legend";
import { Section } from "../design/Page";
import { Empty, Loaded } from "../design/states";
import { Terms } from "../design/Terms";
import { useDanceColours } from "../design/useDanceColours";
import { Duet, DuetChoice, Side } from "../moments/Duet";
import { Moment, Troupe } from "../moments/Troupe";
import { inStep, momentLink, type Span, spanText } from "../moments/timing";
import { together } from "../pages/recording/staging";
import { type Playhead, usePlayhead } from "../player/playhead";
import { figureColour } from "../player/Stage";
import type { Source } from "../player/useMotions";
import { useViewState } from "../shell/useViewState";

const FIRST_PHRASE_SECONDS = 4;
const SETTLE_MILLISECONDS = 500;
const A_FEW_FRAMES = 0.15;

type Match = Schemas["PhraseMatch"];

interface PhrasesProps {
  own: { source: Source; title: string; duration: number; recording?: Schemas["RecordingSummary"] };
  queryKey: unknown[];
  find: (asked: Span & { hands: boolean }) => Promise<Schemas["PhraseMatches"] | undefined>;
}

export function PhraseOfRecording({
  recording,
  preview,
}: {
  recording: Schemas["RecordingSummary"];
  preview?: string;
}) {
  const { id, title, duration, motion_url } = recording;
  if (!motion_url) return <Empty title="No motion to search with">This record has no motion capture.</Empty>;
  return (
    <Phrases
      own={{ source: motion_url, title, duration, recording }}
      queryKey={["phrases", id]}
      find={async (asked) => {
        const params = { path: { id }, query: { ...asked, preview } };
        return (await client.GET("/api/v1/recordings/{id}/phrases", { params })).data;
      }}
    />
  );
}

/** The playhead loops over the phrase, and the address follows it once the visitor's hand rests. */
function usePhrase(playhead: Playhead, duration: number): Span {
  const [view, setView] = useViewState({ start: 0, end: 0, match: "" });
  const chosen = view.start >= 0 && view.end > view.start;
  const start = chosen ? view.start : roundTime(Math.max(0, (duration - FIRST_PHRASE_SECONDS) / 2));
  const end = chosen ? view.end : roundTime(Math.min(duration, start + FIRST_PHRASE_SECONDS));
  const [, report] = useDraft({ start, end }, (span) => setView({ ...span, match: "" }), SETTLE_MILLISECONDS);
  useEffect(() => {
    playhead.loop([start, end]);
    let known = playhead.range;
    return playhead.subscribe(() => {
      if (playhead.range === known) return;
      known = playhead.range;
      if (known) report({ start: roundTime(known[0]), end: roundTime(known[1]) });
    });
  }, [playhead, start, end]);
  return { start, end };
}

export function Phrases({ own, queryKey, find }: PhrasesProps) {
  const [view, setView] = useViewState({ match: "", hands: true });
  const distances = useDistancesShown();
  const playhead = usePlayhead({ autoplay: true });
  const phrase = usePhrase(playhead, own.duration);
  const asked = { ...phrase, hands: view.hands };
  const query = useQuery({ queryKey: [...queryKey, asked], queryFn: () => find(asked) });
  const searched = query.data?.phrase ?? phrase;
  const shortened = searched.end - searched.start < Math.min(phrase.end, own.duration) - phrase.start - A_FEW_FRAMES;
  const matches = query.data?.items ?? [];
  const chosen = matches.find(({ recording }) => recording.id === view.match) ?? matches.at(0);
  const colourOf = useDanceColours();

  return (
    <div>
      <Duet playhead={playhead}>
        <Side sources={[own.source]} playhead={playhead} label={own.title} recording={own.recording}>
          <span>{own.title}</span>
          <span className="note">{spanText(phrase)}</span>
        </Side>
        {chosen ? <Echo leader={playhead} phrase={searched} match={chosen} /> : <div className="duet-side" />}
      </Duet>
      <Legend>
        The phrase is on the left and its match on the right, slowed, hurried or mirrored so that the two keep in step.
        {shortened && ` Only ${spanText(searched)} was searched for, since the rest could not be estimated well.`}
      </Legend>
      <Section
        title="The nearest moments"
        lede={`The best moment of each performance. Choose one to see it beside the phrase. ${aboutHands(query.data, view.hands)}`}
        actions={
          <>
            {(query.data?.hands || !view.hands) && (
              <Check checked={view.hands} onChange={(hands) => setView({ hands, match: "" })}>
                Hand shape
              </Check>
            )}
            <DistancesCheck />
          </>
        }
      >
        <Loaded query={query}>
          {() => (
            <Troupe paused>
              {!matches.length && <Unranked />}
              <ol className="cards">
                {matches.map((match) => (
                  <li key={match.recording.id} className="card">
                    <Moment {...match} />
                    <DuetChoice chosen={match === chosen} onChoose={() => setView({ match: match.recording.id })}>
                      {match.recording.title}
                    </DuetChoice>
                    <p className="note">
                      {match.recording.dance && <Swatch colour={colourOf(match.recording.dance.id)} />}
                      {caption(
                        match.recording.dance?.name,
                        manner(match),
                        distances && `Distance ${match.distance.toFixed(2)}`,
                      )}
                    </p>
                    <Terms dancers={[match.recording]} />
                  </li>
                ))}
              </ol>
            </Troupe>
          )}
        </Loaded>
      </Section>
    </div>
  );
}

function aboutHands(found: Schemas["PhraseMatches"] | undefined, wanted: boolean): string {
  if (!found?.hands || !wanted) return "";
  return found.items.some((match) => match.hands)
    ? "Hand shape counts too where fingers were recorded; the others are judged by the body alone."
    : "The phrase has fingers, but none of these has, so they are judged by the body alone.";
}

function manner(match: Match): string {
  const change = Math.round(Math.abs(match.tempo - 1) * 100);
  const pace = change >= 8 && `${change}% ${match.tempo > 1 ? "faster" : "slower"}`;
  return caption(spanText(match), pace, match.mirrored && "mirrored", match.hands && "hands compared");
}

function Echo({ leader, phrase, match }: { leader: Playhead; phrase: Span; match: Match }) {
  const playhead = usePlayhead();
  const { recording } = match;
  const { start, end } = phrase;
  useEffect(() => {
    const follow = () => playhead.seek(inStep(leader.time, { start, end }, match));
    follow();
    return leader.subscribe(follow);
  }, [leader, playhead, start, end, match]);
  return (
    <Side
      sources={together([recording]).sources}
      playhead={playhead}
      label={recording.title}
      recording={recording}
      mirror={match.mirrored}
      colours={[figureColour(1)]}
    >
      <Link href={momentLink(recording.id, match)}>{recording.title}</Link>
      <span className="note">{manner(match)}</span>
    </Side>
  );
}
