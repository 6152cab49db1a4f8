import { useMemo } from "react";
import { Legend } from "../design/Legend";
import { type Bench, sheet } from "./bench";
import { Band, Bands, Curve } from "./lanes";
import { SUPPORT_COLOUR, WEIGHT_COLOUR } from "./overlays";
import { Numbers } from "./parts";
import { runs } from "./series";

const SUPPORTS = {
  "Left foot": /^left_(ankle|toe)/,
  "Right foot": /^right_(ankle|toe)/,
  Hands: /wrist|hand/,
  "Knees, elbows": /knee|elbow/,
  "Trunk, head": /pelvis|hip|spine|chest|shoulder|head/,
};

const centimetres = (metres: number) => `${Math.round(metres * 100)} cm off centre`;

export function Balance(bench: Bench) {
  const { playhead, span, qualities } = bench;
  const timed = { playhead, span, rate: qualities.frame_rate, top: 0.35, say: centimetres };
  const supports = useMemo(
    () =>
      Object.entries(SUPPORTS).map(([label, pattern]) => {
        const mask = qualities.points.reduce((bits, name, point) => bits | (Number(pattern.test(name)) << point), 0);
        const touching = qualities.contacts.map((bits) => (bits & mask) > 0);
        return { label, stretches: runs(touching, qualities.frame_rate).filter(({ value }) => value) };
      }),
    [qualities],
  );
  return (
    <>
      <Curve {...timed} label="Balance" values={qualities.balance} gap="In the air">
        How far the weight is from the middle of whatever carries it. Low is centred; high is a lean, a lunge or a fall
        into the next step. Gaps are moments in the air.
      </Curve>
      <h3>What touches the floor</h3>
      <Bands span={span}>
        {supports.map(
          ({ label, stretches }) =>
            stretches.length > 0 && (
              <Band key={label} playhead={playhead} span={span} label={label} layers={[{ stretches }]} />
            ),
        )}
      </Bands>
      <Legend
        items={[
          { label: "Support", colour: SUPPORT_COLOUR },
          { label: "Centre of weight", colour: WEIGHT_COLOUR },
        ]}
      >
        A plumb line hangs from the dancer's centre of weight. While it ends inside the patch on the floor, the pose
        could be held; once it leaves, the dancer has to step.
      </Legend>
      <Numbers downloads={{ Balance: sheet(bench, "frames") }}>
        <Curve {...timed} label="On two feet" values={qualities.balance_on_feet} gap="Not on both feet">
          The same distance from the middle of the two feet, only while both are down.
        </Curve>
      </Numbers>
    </>
  );
}
