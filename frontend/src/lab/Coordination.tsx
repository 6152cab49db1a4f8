import { type Bench, percent, sheet } from "./bench";
import { Curve } from "./lanes";
import { ClassTable, Numbers, Together } from "./parts";

export function Coordination(bench: Bench) {
  const { pairs, each_second, sides } = bench.qualities.coordination;
  return (
    <>
      <Curve
        playhead={bench.playhead}
        span={bench.span}
        label="Left and right together"
        values={each_second}
        rate={1}
        top={1}
        say={percent}
        gap="Too few accents"
      >
        An accent is the fastest moment of a gesture. The lane is high where an accent on one side of the body has its
        twin on the other, and low where each side keeps its own time.
      </Curve>
      <Together pairs={pairs} sides={["the left", "the right"]} />
      <Numbers downloads={{ Accents: sheet(bench, "events"), Summary: sheet(bench, "summary") }}>
        <ClassTable matrix={sides} rows="the left side" columns="the right" />
      </Numbers>
    </>
  );
}
