import { api, type Schemas } from "../api/client";
import { Legend } from "../design/Legend";
import { Facts } from "../design/Page";
import { Empty, Loaded } from "../design/states";
import { dancerName } from "../design/Terms";
import { useViewState } from "../shell/useViewState";
import { about, address, type Bench, percent } from "./bench";
import { Curve } from "./lanes";
import { ClassTable, Gauge, Numbers, Together } from "./parts";
import { Plot, Quantified, useRecurrence } from "./Repetition";

type Dancer = Schemas["RecordingSummary"];

export function Partners(bench: Bench) {
  const { recording, preview } = bench;
  const [view, setView] = useViewState({ partner: "" });
  const partner = recording.partners.find(({ id }) => id === view.partner) ?? recording.partners[0];
  const pair = { a: recording.id, b: partner.id, preview };
  const query = api.useQuery("get", "/api/v1/synchrony", { params: { query: pair } });
  const theirs = api.useQuery("get", "/api/v1/recordings/{id}", about({ recording: partner, preview }, {})).data;
  const downloadable = recording.downloadable && theirs?.downloadable;
  return (
    <>
      {recording.partners.length > 1 && (
        <select
          aria-label="Partner"
          value={partner.id}
          onChange={(event) => setView({ partner: event.target.value }, { replace: true })}
        >
          {recording.partners.map((dancer) => (
            <option key={dancer.id} value={dancer.id}>
              With {dancerName(dancer)}
            </option>
          ))}
        </select>
      )}
      <Loaded query={query}>
        {(found) =>
          found.index === null ? (
            <Empty title="Not measurable">{found.reason?.replace("Not measurable. ", "")}</Empty>
          ) : (
            <Synchrony
              bench={bench}
              partner={partner}
              found={found}
              download={downloadable ? address("synchrony.csv", pair) : undefined}
            />
          )
        }
      </Loaded>
    </>
  );
}

function Synchrony(props: { bench: Bench; partner: Dancer; found: Schemas["SynchronyView"]; download?: string }) {
  const { bench, partner, found } = props;
  const { entrainment, lag } = found;
  const names: [string, string] = [dancerName(bench.recording), dancerName(partner)];
  const plot = useRecurrence(bench, { against: partner.id });
  const seconds = (value: number) => `${value.toFixed(2)} s`;
  return (
    <>
      <p className="prose">
        {found.leader && lag
          ? `${names[found.leader === "a" ? 0 : 1]} leads, by about ${seconds(Math.abs(lag))}.`
          : "Neither dancer is measurably ahead of the other."}
      </p>
      <Curve
        playhead={bench.playhead}
        span={bench.span}
        label="In step"
        values={found.each_second ?? []}
        from={found.a_start ?? 0}
        rate={1}
        top={1}
        say={percent}
        gap="Too few accents"
        beyond="Not dancing together"
      >
        How exactly the two dancers' accents fall together: 0% is chance, and 100% a mirror image. Over all that they
        dance together it is {percent(found.index ?? 0)}.
      </Curve>
      <div>
        <Together pairs={found.events ?? {}} sides={names} />
        {entrainment && (
          <Gauge name="Shared pulse" low="Drifting" high="Locked" share={entrainment.locking}>
            How steadily they rise and fall together, once every {seconds(entrainment.shared_period)}
          </Gauge>
        )}
      </div>
      <div className="lab-pair">
        <Plot bench={bench} query={plot} label="Cross-recurrence plot" />
        <Legend>
          The time of {names[0]} runs across, and that of {names[1]} upwards. A point is inked where the two move alike.
          A line along the rising diagonal is dancing in unison; above it, {names[1]} follows.
        </Legend>
      </div>
      <Numbers downloads={{ Synchrony: props.download }}>
        {entrainment && (
          <Facts
            facts={{
              "Own periods": entrainment.periods.map(seconds).join(" and "),
              "Phase locking": entrainment.locking.toFixed(2),
              Phase: `${names[entrainment.phase >= 0 ? 0 : 1]} is ${Math.abs(entrainment.phase).toFixed(0)}° ahead`,
            }}
          />
        )}
        {found.classes && <ClassTable matrix={found.classes} rows={names[0]} columns={names[1]} />}
        {found.cross_recurrence && <Quantified measures={found.cross_recurrence} rate={bench.qualities.frame_rate} />}
      </Numbers>
    </>
  );
}
