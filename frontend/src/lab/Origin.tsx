import { useMemo } from "react";
import { capitalised } from "../design/format";
import { Legend } from "../design/Legend";
import { type Bench, sheet, spoken } from "./bench";
import { Band, Bands, Now } from "./lanes";
import { LEADING_COLOUR } from "./overlays";
import { Numbers } from "./parts";
import { runs, valueAt } from "./series";

export function Origin(bench: Bench) {
  const { playhead, span, qualities } = bench;
  const { origin, points, frame_rate } = qualities;
  const leaders = useMemo(() => {
    const all = runs(origin, frame_rate);
    return points
      .map((name, point) => ({ name, stretches: all.filter(({ value }) => value === point) }))
      .map((joint) => ({ ...joint, seconds: joint.stretches.reduce((sum, { start, end }) => sum + end - start, 0) }))
      .filter(({ seconds }) => seconds > 0)
      .sort((a, b) => b.seconds - a.seconds);
  }, [origin, points, frame_rate]);
  const leading = (time: number) => {
    const point = valueAt(origin, frame_rate, time);
    return point === null ? "No one joint leads" : `The ${spoken(points[point])} leads`;
  };
  return (
    <>
      <div className="lab-heading">
        <h3>
          {leaders.length
            ? `The movement springs most often from the ${spoken(leaders[0].name)}`
            : "The body moves as one: no joint leads for long"}
        </h3>
        <span className="lab-now">
          <Now playhead={playhead} at={leading} />
        </span>
      </div>
      <Bands span={span}>
        {leaders.map(({ name, stretches }) => (
          <Band key={name} playhead={playhead} span={span} label={capitalised(spoken(name))} layers={[{ stretches }]} />
        ))}
      </Bands>
      <Legend items={[{ label: "The leading joint", colour: LEADING_COLOUR }]}>
        A joint leads when it is the hinge between a part of the body that moves and one that does not, like a quiet
        shoulder that sends out an arm. It lights up on the dancer once it has led for a fifth of a second.
      </Legend>
      <Numbers downloads={{ "Leading joints": sheet(bench, "frames") }}>
        <p className="note">
          In each frame, twenty joints are grouped by speed into at most four clusters. The leader has the highest
          Shapley value in the game played over the bones that join two clusters.
        </p>
      </Numbers>
    </>
  );
}
