import { area } from "d3-shape";
import { createContext, type MouseEvent, type ReactNode, use, useMemo } from "react";
import { clock } from "../design/format";
import { Lane } from "../player/Lane";
import { type Playhead, usePlayheadValue } from "../player/playhead";
import { ceiling, type Series, type Span, valueAt } from "./series";

interface Timed {
  playhead: Playhead;
  span: Span;
}

/** Whether the dancer was not seen clearly at a time. */
export const WeakAt = createContext<(time: number) => boolean>(() => false);

/** A text that follows the playhead. */
export function Now({ playhead, at }: { playhead: Playhead; at: (time: number) => string }) {
  return usePlayheadValue(playhead, (head) => at(head.time));
}

/** A lane whose children are drawn in seconds across, and from 0 at the top to 1 at the bottom. */
function Strip({ playhead, span, label, children }: Timed & { label: string; children: ReactNode }) {
  const length = span.end - span.start;
  return (
    <Lane playhead={playhead} duration={length} offset={-span.start}>
      <svg viewBox={`${span.start} 0 ${length} 1`} preserveAspectRatio="none" role="img" aria-label={label}>
        {children}
      </svg>
    </Lane>
  );
}

export function Ruler({ span: { start, end } }: { span: Span }) {
  return (
    <div className="lab-ruler" aria-hidden>
      {[0, 0.25, 0.5, 0.75, 1].map((share) => (
        <span key={share}>{clock(start + share * (end - start), end - start < 20 ? 1 : 0)}</span>
      ))}
    </div>
  );
}

interface CurveProps extends Timed {
  title?: ReactNode;
  label: string;
  values: Series;
  /** Values a second, and the time of the first. */
  rate: number;
  from?: number;
  /** The value at the lane's top; by default, nearly the highest. */
  top?: number;
  say: (value: number) => string;
  /** What a gap means. */
  gap?: string;
  /** What it means that the playhead is before the series or past it. By default its nearer end holds. */
  beyond?: string;
  guessed?: boolean;
  children?: ReactNode;
}

/** A series over time, with its name, its value at the playhead, and (as children) what it means. */
export function Curve(props: CurveProps) {
  const { playhead, span, values, rate, from = 0, label } = props;
  const top = useMemo(() => props.top ?? ceiling(values), [props.top, values]);
  const first = Math.max(0, Math.floor((span.start - from) * rate));
  const shown = values.slice(first, Math.ceil((span.end - from) * rate) + 1);
  const shape = area<number | null>()
    .defined((value) => value !== null)
    .x((_, index) => from + (first + index) / rate)
    .y0(1)
    .y1((value) => 1 - 0.96 * Math.min(1, (value ?? 0) / top));
  const weakAt = use(WeakAt);
  const say = (time: number) => {
    if (weakAt(time)) return "Not seen clearly";
    if (props.beyond && (time < from || time > from + (values.length + 1) / rate)) return props.beyond;
    const value = valueAt(values, rate, time - from);
    return value === null ? (props.gap ?? "Not measurable") : props.say(value);
  };
  return (
    <figure className={props.guessed ? "lab-curve guessed" : "lab-curve"}>
      <figcaption>
        <h3>{props.title ?? label}</h3>
        <span className="lab-now">
          <Now playhead={playhead} at={say} />
        </span>
      </figcaption>
      <Strip playhead={playhead} span={span} label={`${label} over time`}>
        <path className="lab-fill" d={shape(shown) ?? ""} />
        <path className="lab-line" d={shape.lineY1()(shown) ?? ""} />
      </Strip>
      <Ruler span={span} />
      {props.children && <p className="note">{props.children}</p>}
    </figure>
  );
}

interface BandProps extends Timed {
  label: string;
  /** Stretches to paint. `tone` is a class. */
  layers: { tone?: "pale" | "chosen"; stretches: Span[] }[];
  onPick?: (time: number) => void;
}

/** One named row of painted stretches. Rows stand together in `Bands`. */
export function Band({ playhead, span, label, layers, onPick }: BandProps) {
  function pick(event: MouseEvent) {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    onPick?.(span.start + ((event.clientX - left) / width) * (span.end - span.start));
  }
  return (
    <>
      <span>{label}</span>
      <div onPointerUp={pick}>
        <Strip playhead={playhead} span={span} label={`${label} over time`}>
          {layers.map(({ tone = "full", stretches }) => (
            <path
              key={tone}
              className={`lab-${tone}`}
              d={stretches
                .filter(({ start, end }) => end > span.start && start < span.end)
                .map(({ start, end }) => `M${start},0H${end}V1H${start}Z`)
                .join("")}
            />
          ))}
        </Strip>
      </div>
    </>
  );
}

export function Bands({ span, children }: { span: Span; children: ReactNode }) {
  return (
    <div className="lab-bands">
      {children}
      <Ruler span={span} />
    </div>
  );
}
