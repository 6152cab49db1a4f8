import type { ReactNode } from "react";
import { count } from "../design/format";
import { Legend } from "../design/Legend";
import { type Colouring, type Exhibits, tally } from "./exhibits";

const MOST_COLOURS = 28;

/** The legend, the reading, and what the picture leaves out. */
export function Key(props: { exhibits: Exhibits; colouring: Colouring; keys: string; children: ReactNode }) {
  const { left_out, synthetic } = props.exhibits;
  const used = tally(props.colouring);
  const items =
    used.length > MOST_COLOURS ? used.slice(0, MOST_COLOURS) : props.colouring.categories.filter((each) => each.count);
  const studies = synthetic.filter(Boolean).length;
  return (
    <>
      <Legend items={items}>
        {props.children}
        {used.length > items.length &&
          ` The legend has the commonest ${items.length} of ${count(used.length, "value")}.`}
        {studies > 0 &&
          ` Hollow dots and dashed rims mark ${count(studies, "synthetic study", "synthetic studies")}, made by a program.`}
        {left_out > 0 && ` Left out, as too short to compare or not yet analysed: ${count(left_out, "recording")}.`}
      </Legend>
      <details className="note gallery-keys">
        <summary>Mouse, touch and keyboard</summary>
        Drag to move. Pinch to zoom, or click the picture and turn the wheel. {props.keys} Plus and minus zoom, 0 shows
        all, and Shift with an arrow moves the view.
      </details>
    </>
  );
}
