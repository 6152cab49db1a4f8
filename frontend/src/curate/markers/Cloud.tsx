import { type KeyboardEvent, type PointerEvent, useRef, useState } from "react";

type Point = number[];

interface Props {
  labels: string[];
  points: (Point | null)[];
  links: number[][];
  bones?: Point[][];
  /** The joint for which each marker has been pointed out, by its label. */
  taken: Map<string, string>;
  /** Radians about the vertical. */
  turn: number;
  onTurn: (turn: number) => void;
  onPick: (label: string) => void;
}

const RADIUS = 86;
const EYE = 5;
const TILT = 0.18;
const STEP = Math.PI / 12;
/** How near to a marker a press must be, in the picture's units, and how far it must move to be a drag, in pixels. */
const NEAR = 9;
const DRAG = 5;

/** Seen from a little above. `near` runs from -1 at the back to 1 at the front. */
function project([x, y, z]: Point, turn: number) {
  const depth = z * Math.cos(turn) - x * Math.sin(turn);
  const near = Math.max(-2, Math.min(2, depth * Math.cos(TILT) + y * Math.sin(TILT)));
  const scale = (RADIUS * EYE) / (EYE - near);
  const across = x * Math.cos(turn) + z * Math.sin(turn);
  return { x: scale * across, y: scale * (depth * Math.sin(TILT) - y * Math.cos(TILT)), near };
}

export const spoken = (joint: string) => joint.replace("_", " ");

/** Markers in space, turned by dragging or the arrow keys. */
export function Cloud({ labels, points, links, bones, taken, turn, onTurn, onPick }: Props) {
  const [active, setActive] = useState<string>();
  const press = useRef<{ x: number; turn: number; dragged: boolean }>(undefined);
  const dots = points.flatMap((point, index) =>
    point ? { label: labels[index], height: point[1], ...project(point, turn) } : [],
  );
  const current = dots.find(({ label }) => label === active);

  function under({ currentTarget, clientX, clientY }: PointerEvent<SVGSVGElement>) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse());
    const away = (dot: { x: number; y: number }) => Math.hypot(dot.x - x, dot.y - y);
    return dots.filter((dot) => away(dot) < NEAR).sort((one, other) => away(one) - away(other))[0]?.label;
  }

  function onPointerMove(event: PointerEvent<SVGSVGElement>) {
    const held = press.current;
    if (!held) return setActive(under(event));
    held.dragged ||= Math.abs(event.clientX - held.x) > DRAG;
    if (held.dragged) onTurn(held.turn + (event.clientX - held.x) / 90);
  }

  function onPointerUp(event: PointerEvent<SVGSVGElement>) {
    const label = press.current && !press.current.dragged ? under(event) : undefined;
    press.current = undefined;
    if (label === undefined) return;
    setActive(label);
    onPick(label);
  }

  function onKeyDown(event: KeyboardEvent) {
    const downwards = [...dots].sort((one, other) => other.height - one.height);
    const at = downwards.findIndex(({ label }) => label === active);
    if (event.key === "ArrowLeft") onTurn(turn - STEP);
    else if (event.key === "ArrowRight") onTurn(turn + STEP);
    else if (event.key === "ArrowDown") setActive(downwards[(at + 1) % downwards.length]?.label);
    else if (event.key === "ArrowUp") setActive(downwards.at(Math.max(at, 0) - 1)?.label);
    else if (event.key === "Enter" || event.key === " ") current && onPick(current.label);
    else return;
    event.preventDefault();
  }

  const path = (pairs: (Point | null)[][]) =>
    pairs
      .map(([from, to]) => {
        if (!from || !to) return "";
        const [start, end] = [project(from, turn), project(to, turn)];
        return `M${start.x} ${start.y}L${end.x} ${end.y}`;
      })
      .join("");

  return (
    <div className="on-stage markers-cloud">
      <svg
        viewBox="-100 -100 200 200"
        role="application"
        aria-label="The markers. Left and right arrows turn them, up and down go from one to the next, and Enter chooses."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it is worked by the arrow keys
        tabIndex={0}
        onPointerDown={(event) => {
          if (event.button) return;
          press.current = { x: event.clientX, turn, dragged: false };
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={onPointerMove}
        onPointerUp={onPointerUp}
        onPointerCancel={() => {
          press.current = undefined;
        }}
        onKeyDown={onKeyDown}
      >
        <path className="markers-links" d={path(links.map((pair) => pair.map((index) => points[index])))} />
        {bones && <path className="markers-bones" d={path(bones)} />}
        {[...dots]
          .sort((one, other) => one.near - other.near)
          .map(({ label, x, y, near }) => (
            <circle
              key={label}
              data-label={label}
              data-side={taken.get(label)?.split("_")[0]}
              cx={x}
              cy={y}
              r={Math.max(1, 2 + 1.6 * near)}
              opacity={Math.max(0.4, 0.8 + 1.2 * near)}
            />
          ))}
        {current && <circle className="markers-active" cx={current.x} cy={current.y} r={4.5} />}
      </svg>
      <p role="status">
        {current?.label}
        {current && taken.has(current.label) && `, at the ${spoken(taken.get(current.label) ?? "")}`}
      </p>
    </div>
  );
}
