import { memo, useMemo } from "react";
import { clock, count } from "../../design/format";
import { Failure, Loading } from "../../design/states";
import type { Motion } from "../../player/motion";
import { type Playhead, usePlayheadValue } from "../../player/playhead";
import { useMotions } from "../../player/useMotions";
import { Floor, facingOf, pathOf, placeOf } from "./floor";

/** One of the dancers on a plan. The first is the one who is picked. */
export interface Member {
  id: string;
  name: string;
  number: number;
  colour: string;
}

interface PlanProps {
  members: Member[];
  sources: string[];
  starts: number[];
  playhead: Playhead;
  pointed?: string;
  onPoint: (id?: string) => void;
  onPick: (id: string) => void;
}

/** A plan's side, in its own units. */
const SIDE = 400;
const TAIL_SECONDS = 2;
const MOMENTS = 6;
const FRAME_RATE = 24;

const drawn = ({ box }: Floor, [x, y]: number[]) => [x - box.left, y - box.top].map((v) => (v * SIDE) / box.side);
const line = (floor: Floor, points: number[][]) =>
  points.map((point) => drawn(floor, point).map((value) => value.toFixed(1))).join(" ");

/** The formation from above, at the playhead's moment and at others through the dance. */
export function FloorPlan(props: PlanProps) {
  const { motions, error } = useMotions(props.sources);
  if (error) return <Failure error={error} />;
  return motions ? <Plans {...props} motions={motions} /> : <Loading />;
}

function Plans({ motions, ...props }: PlanProps & { motions: Motion[] }) {
  // The arrays are new at every render, and the floor changes only with what they hold.
  const made = [props.starts, motions.map(({ frames, placement }) => [frames, placement])];
  const floor = useMemo(() => new Floor(motions, props.starts), [JSON.stringify(made)]);
  const { duration } = motions[0];
  return (
    <>
      <Plan {...props} floor={floor} duration={duration} />
      <ol className="moments-of-formation" aria-label="The formation through time">
        {Array.from({ length: MOMENTS }, (_, index) => (duration * index) / (MOMENTS - 1)).map((time) => (
          <li key={time}>
            <Moment floor={floor} members={props.members} time={time} playhead={props.playhead} />
          </li>
        ))}
      </ol>
    </>
  );
}

function Plan(props: PlanProps & { floor: Floor; duration: number }) {
  const { floor, duration, members, playhead, pointed, onPoint, onPick } = props;
  const time = usePlayheadValue(playhead, (head) => Math.round(head.time * FRAME_RATE) / FRAME_RATE);
  const radius = Math.min(15, Math.max(8, (0.24 * SIDE) / floor.box.side));
  const traced = Math.max(
    0,
    members.findIndex(({ id }) => id === pointed),
  );
  const present = members.flatMap((member, index) =>
    floor.dancers[index].isOnStage(time) ? { ...member, index, dancer: floor.dancers[index] } : [],
  );
  const named = present.find(({ index }) => index === traced);
  const [labelX, labelY] = named ? drawn(floor, placeOf(named.dancer, time)) : [];
  return (
    <figure className="floor-plan">
      <svg
        className="on-stage"
        viewBox={`0 0 ${SIDE} ${SIDE}`}
        role="img"
        aria-label={`Floor plan of ${count(present.length, "dancer")}`}
        data-time={time.toFixed(3)}
      >
        <Ground floor={floor} traced={traced} colour={members[traced].colour} />
        {present.map(({ id, dancer, colour }) => (
          <polyline key={id} stroke={colour} points={line(floor, pathOf(dancer, time - TAIL_SECONDS, time))} />
        ))}
        {present.toReversed().map(({ id, name, number, colour, dancer, index }) => (
          // biome-ignore lint/a11y/noStaticElementInteractions: the list beside the plan does the same by keyboard
          <g
            key={id}
            className="floor-dancer"
            data-name={name}
            transform={`translate(${line(floor, [placeOf(dancer, time)])})`}
            onPointerEnter={() => onPoint(id)}
            onPointerLeave={() => onPoint()}
            onClick={() => onPick(id)}
          >
            <circle r={radius + 6} fill="transparent" stroke={index ? "none" : "var(--accent)"} />
            <path
              d={`M${0.6 * radius} ${-0.8 * radius}L${1.66 * radius} 0L${0.6 * radius} ${0.8 * radius}Z`}
              fill={colour}
              transform={`rotate(${facingOf(dancer, time).toFixed(1)})`}
            />
            <circle r={radius} fill={colour} />
            <text fontSize={1.15 * radius}>{number}</text>
          </g>
        ))}
        {named && (
          <text
            className="floor-name"
            x={labelX}
            y={labelY + (labelY < 50 ? radius + 22 : -radius - 12)}
            textAnchor={labelX < SIDE / 4 ? "start" : labelX > (3 * SIDE) / 4 ? "end" : "middle"}
          >
            {named.name.length > 28 ? `${named.name.slice(0, 27)}…` : named.name}
          </text>
        )}
      </svg>
      <div className="floor-time">
        <input
          type="range"
          min={0}
          max={duration}
          step="any"
          value={time}
          aria-label="Moment on the floor plan"
          aria-valuetext={clock(time, 1)}
          onChange={(event) => {
            playhead.pause();
            playhead.seek(event.target.valueAsNumber);
          }}
        />
        <span>{clock(time, 1)}</span>
      </div>
      <figcaption className="note">
        From above. Each dancer points where their hips face, and trails their last {TAIL_SECONDS} seconds. The thin
        line is the whole path of the one who is named. A square is about {floor.gridStep} m.
      </figcaption>
    </figure>
  );
}

const Ground = memo(({ floor, traced, colour }: { floor: Floor; traced: number; colour: string }) => {
  const step = (floor.gridStep * SIDE) / floor.box.side;
  const lines = Array.from({ length: Math.ceil(SIDE / step) }, (_, index) => ((SIDE / 2) % step) + index * step);
  return (
    <>
      <path className="floor-grid" d={lines.map((at) => `M${at} 0V${SIDE}M0 ${at}H${SIDE}`).join("")} />
      <polyline
        className="floor-path"
        stroke={colour}
        points={line(floor, pathOf(floor.dancers[traced], -Infinity, Infinity))}
      />
    </>
  );
});

function Moment(props: { floor: Floor; members: Member[]; time: number; playhead: Playhead }) {
  const { floor, members, time, playhead } = props;
  const moment = clock(time, floor.dancers[0].motion.duration < 10 ? 1 : 0);
  function show() {
    playhead.pause();
    playhead.seek(time);
  }
  return (
    <button type="button" aria-label={`Show the formation at ${moment}`} onClick={show}>
      <svg className="on-stage" viewBox={`0 0 ${SIDE} ${SIDE}`} aria-hidden="true">
        {members.map(({ id, colour }, index) => {
          const [x, y] = drawn(floor, placeOf(floor.dancers[index], time));
          const radius = members.length > 8 ? 13 : 22;
          return floor.dancers[index].isOnStage(time) && <circle key={id} cx={x} cy={y} r={radius} fill={colour} />;
        })}
      </svg>
      {moment}
    </button>
  );
}
