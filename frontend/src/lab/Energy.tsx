import { keepPreviousData } from "@tanstack/react-query";
import { api } from "../api/client";
import { Field } from "../design/controls";
import { capitalised } from "../design/format";
import { Loaded } from "../design/states";
import { useViewState } from "../shell/useViewState";
import { about, type Bench, percent, sheet, spoken } from "./bench";
import { Curve } from "./lanes";
import { Numbers } from "./parts";

const KINEMATICS = [
  { name: "speed", label: "Speed", unit: "m/s", meaning: "How fast it travels through the room." },
  { name: "acceleration", label: "Acceleration", unit: "m/s²", meaning: "How hard it is thrown, turned or stopped." },
  { name: "jerk", label: "Jerk", unit: "m/s³", meaning: "How suddenly that effort changes: high in a hit or a stamp." },
  { name: "energy", label: "Its energy", unit: "J", meaning: "Its share of the whole body's energy of movement." },
] as const;

export function Energy(bench: Bench) {
  const { playhead, span, qualities, withheld } = bench;
  const timed = { playhead, span, rate: qualities.frame_rate };
  const [view, setView] = useViewState({ joint: "" });
  const joint = qualities.points.includes(view.joint) ? view.joint : "";
  return (
    <>
      <Curve {...timed} label="Energy" values={qualities.energy} say={(value) => `${value.toFixed(0)} J`}>
        How much of the body is moving, and how fast. Peaks are leaps, turns and travelling steps; valleys are pauses.
      </Curve>
      {!withheld.fluidity && (
        <Curve {...timed} label="Fluidity" values={qualities.fluidity} top={1} say={percent} gap="Still">
          High where one movement melts into the next, low where the dancer hits, stamps or shakes.
        </Curve>
      )}
      <Field label="Follow one joint">
        <select value={joint} onChange={(event) => setView({ joint: event.target.value }, { replace: true })}>
          <option value="">None</option>
          {qualities.points.map((point) => (
            <option key={point} value={point}>
              {capitalised(spoken(point))}
            </option>
          ))}
        </select>
      </Field>
      {joint && <Joint {...bench} joint={joint} />}
      <Numbers downloads={{ "Whole body": sheet(bench, "frames"), "Every joint": sheet(bench, "kinematics") }}>
        <p className="note">
          Measured at {Math.round(qualities.capture_rate)} frames a second, on a body of 1.72 m and 70 kg. Fluidity is
          the share of the power of acceleration that lies below 3 Hz.
        </p>
      </Numbers>
    </>
  );
}

function Joint({ joint, ...bench }: Bench & { joint: string }) {
  const query = api.useQuery("get", "/api/v1/recordings/{id}/kinematics", about(bench, { joint }), {
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={query}>
      {(series) =>
        KINEMATICS.filter(({ name }) => !bench.withheld[name]).map(({ name, label, unit, meaning }) => (
          <Curve
            key={name}
            playhead={bench.playhead}
            span={bench.span}
            rate={series.frame_rate}
            label={label}
            values={series[name]}
            say={(value) => `${value.toFixed(value < 100 ? 1 : 0)} ${unit}`}
          >
            {meaning}
          </Curve>
        ))
      }
    </Loaded>
  );
}
