import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api, type Schemas } from "../api/client";
import { Field, useDraft } from "../design/controls";
import { capitalised, clock, count } from "../design/format";
import { Legend } from "../design/Legend";
import { Loaded } from "../design/states";
import { padded, phraseSearchLink } from "../moments/timing";
import { usePlayheadValue } from "../player/playhead";
import { clamp } from "../player/vectors";
import { useViewState } from "../shell/useViewState";
import { about, type Bench, sheet, spoken } from "./bench";
import { Band, Bands } from "./lanes";
import { Numbers } from "./parts";
import { segments } from "./series";

const LEVELS = ["The whole body", "Upper and lower body", "Head, torso and limbs", "With hands and feet"];
/** Seconds. A shorter segment is searched for with what surrounds it. */
const SHORTEST_SEARCH = 1;

export function Phrases(bench: Bench) {
  const [view, setView] = useViewState({ level: 1, detail: 0.45, alpha: 0.5 });
  const change = (changes: Partial<typeof view>) => setView(changes, { replace: true });
  const [detail, setDetail] = useDraft(view.detail, (next) => change({ detail: next }));
  const [draftAlpha, setAlpha] = useDraft(view.alpha, (next) => change({ alpha: next }));
  const [level, alpha] = [clamp(Math.round(view.level), 1, LEVELS.length), clamp(view.alpha, 0, 1)];
  // Every cut is fetched once, so that the slider needs no request.
  const everyCut = about(bench, { level, alpha, threshold: 0 });
  const query = api.useQuery("get", "/api/v1/recordings/{id}/segments", everyCut, {
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <div className="lab-controls">
        <select
          aria-label="Parts of the body"
          value={level}
          onChange={(event) => change({ level: Number(event.target.value) })}
        >
          {LEVELS.map((name, index) => (
            <option key={name} value={index + 1}>
              {name}
            </option>
          ))}
        </select>
        <div className="weight">
          <span>Long phrases</span>
          <input
            type="range"
            aria-label="Granularity"
            min={0}
            max={1}
            step={0.01}
            value={detail}
            onChange={(event) => setDetail(event.target.valueAsNumber)}
          />
          <span>Single gestures</span>
        </div>
      </div>
      <Loaded query={query}>{(parts) => <Segments {...bench} parts={parts} threshold={1 - detail} />}</Loaded>
      <Legend>
        The dance is cut wherever a part of the body clearly sets off or comes to rest. Each block is one movement:
        press it to watch it again and again.
      </Legend>
      <Numbers downloads={{ "Every cut": sheet(bench, "cuts") }}>
        <Field
          label={`Alpha: ${draftAlpha.toFixed(2)}`}
          hint="At 0 the sharpest changes of speed cut first (persistence); at 1, those that outlast smoothing (scale-space)."
        >
          <input
            type="range"
            min={0}
            max={1}
            step={0.05}
            value={draftAlpha}
            onChange={(event) => setAlpha(event.target.valueAsNumber)}
          />
        </Field>
      </Numbers>
    </>
  );
}

function Segments({ parts, threshold, ...bench }: Bench & { parts: Schemas["PartCuts"][]; threshold: number }) {
  const { playhead, span, recording } = bench;
  const range = usePlayheadValue(playhead, (head) => head.range);
  const [picked, setPicked] = useState("");
  const rows = parts.map((cuts) => ({ part: cuts.part, all: segments(cuts, threshold, recording.duration) }));
  const current = rows.find(({ part }) => part === picked) ?? rows[0];

  function loop({ part, all }: typeof current, time: number) {
    const { start, end } = all.find((segment) => time < segment.end) ?? all[0];
    setPicked(part);
    playhead.loop([start, end]);
    playhead.play();
  }
  return (
    <>
      <Bands span={span}>
        {rows.map((row) => (
          <Band
            key={row.part}
            playhead={playhead}
            span={span}
            label={capitalised(spoken(row.part))}
            onPick={(time) => loop(row, time)}
            layers={[
              { stretches: row.all.filter((_, index) => index % 2 === 0) },
              { tone: "pale", stretches: row.all.filter((_, index) => index % 2 === 1) },
              { tone: "chosen", stretches: range && row === current ? [{ start: range[0], end: range[1] }] : [] },
            ]}
          />
        ))}
      </Bands>
      <div className="row">
        <span className="lab-now" role="status">
          {count(current.all.length, "segment")}
        </span>
        <button type="button" className="button small" onClick={() => loop(current, range ? range[1] : playhead.time)}>
          {range ? "Next segment" : "Loop this segment"}
        </button>
        {range && (
          <button type="button" className="button small" onClick={() => playhead.loop(null)}>
            Stop looping
          </button>
        )}
        {range && recording.status === "published" && (
          <Link
            className="button small primary"
            href={phraseSearchLink(
              recording.id,
              padded({ start: range[0], end: range[1] }, recording.duration, SHORTEST_SEARCH),
            )}
          >
            Search for {clock(range[0], 1)}–{clock(range[1], 1)}
          </Link>
        )}
      </div>
    </>
  );
}
