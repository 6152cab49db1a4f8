import { keepPreviousData } from "@tanstack/react-query";
import { api, type Schemas } from "../api/client";
import { Legend } from "../design/Legend";
import { Facts } from "../design/Page";
import { Loaded } from "../design/states";
import { Lane } from "../player/Lane";
import { useViewState } from "../shell/useViewState";
import { about, address, type Bench, percent, sheet } from "./bench";
import { Ruler } from "./lanes";
import { Numbers } from "./parts";

const PARTS = { body: "The whole body", wrists: "The hands", feet: "The feet", shoulders: "The shoulders" };
type Part = keyof typeof PARTS;

export function Repetition(bench: Bench) {
  const [view, setView] = useViewState({ part: "body" });
  const part = (Object.hasOwn(PARTS, view.part) ? view.part : "body") as Part;
  const query = useRecurrence(bench, { part });
  return (
    <>
      <div className="lab-pair">
        <Plot bench={bench} query={query} label="Recurrence plot" />
        <div className="stack">
          <select
            aria-label="What repeats"
            value={part}
            onChange={(event) => setView({ part: event.target.value }, { replace: true })}
          >
            {Object.entries(PARTS).map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
          <Legend>
            Time runs both across and upwards, and a point is inked where the dancer moves at those two moments in the
            same way. Follow the cursor upwards to see when the present moment returns. Long diagonal lines are a phrase
            danced again, an even weave is a steady step, and solid squares are pauses.
          </Legend>
        </div>
      </div>
      <Numbers downloads={{ Summary: sheet(bench, "summary") }}>
        {query.data && <Quantified measures={query.data.measures} rate={query.data.frame_rate} />}
      </Numbers>
    </>
  );
}

export function useRecurrence(bench: Bench, choice: { part?: Part; against?: string }) {
  const options = about(bench, { ...choice, start: bench.span.start });
  const query = api.useQuery("get", "/api/v1/recordings/{id}/recurrence", options, {
    placeholderData: keepPreviousData,
  });
  const picture = address(`recordings/${bench.recording.id}/recurrence.png`, options.params.query);
  return { data: query.data && { ...query.data, picture }, error: query.error, refetch: query.refetch };
}

export function Plot(props: { bench: Bench; query: ReturnType<typeof useRecurrence>; label: string }) {
  return (
    <Loaded query={props.query}>
      {({ start, end, picture }) => (
        <figure className="lab-plot">
          <Lane playhead={props.bench.playhead} duration={end - start} offset={-start}>
            <div role="img" aria-label={props.label} style={{ maskImage: `url("${picture}")` }} />
          </Lane>
          <Ruler span={{ start, end }} />
        </figure>
      )}
    </Loaded>
  );
}

export function Quantified({ measures, rate }: { measures: Schemas["Quantification"]; rate: number }) {
  const seconds = (frames: number) => `${(frames / rate).toFixed(2)} s`;
  return (
    <Facts
      facts={{
        "Recurrence rate": `${percent(measures.recurrence_rate)} of all pairs of moments are alike`,
        Determinism: `${percent(measures.determinism)} of those go on alike`,
        "Mean line": `${seconds(measures.mean_diagonal)}: how long a likeness lasts`,
        "Longest line": seconds(measures.longest_diagonal),
        Entropy: `${measures.entropy.toFixed(2)}: how much those lengths vary`,
        Laminarity: `${percent(measures.laminarity)} belong to a state that is held`,
        "Trapping time": `${seconds(measures.trapping_time)}: how long it is held`,
      }}
    />
  );
}
