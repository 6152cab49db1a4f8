import { type CSSProperties, type KeyboardEvent, useId, useState } from "react";
import { Link } from "wouter";
import type { Schemas } from "../api/client";
import { caption, count } from "../design/format";
import { provenanceOf } from "../design/provenance";
import { useDanceColours } from "../design/useDanceColours";
import { together } from "../pages/recording/staging";
import { Preview } from "../player/Preview";
import { Exhibit } from "../tree/chart/Exhibit";
import { ARROWS, nextToward, pair, textWidth } from "../tree/chart/picture";
import { Tip } from "../tree/chart/Tip";
import { faded, layOut, type Placed, sectors } from "./layout";

type Dot = Schemas["Dot"];

interface RingsProps {
  centre: Schemas["RecordingDetail"];
  neighbours: Dot[];
  weight: number;
  most: number;
  /** Pixels across. */
  side: number;
  /** The address that puts a recording at the centre. */
  linkTo: (id: string) => string;
}

const describe = ({ neighbour, distance }: Placed<Dot>) =>
  caption(
    neighbour.dance?.name,
    neighbour.group ? count(neighbour.group.dancers, "dancer") : neighbour.performer?.name,
    neighbour.same_performer && "same performer",
    `dissimilarity ${distance.toFixed(2)}`,
  );

export function Rings({ centre, neighbours, weight, most, side, linkTo }: RingsProps) {
  const colourOf = useDanceColours();
  const [pointedId, setPointed] = useState<string>();
  const [stopId, setStop] = useState<string>();
  const half = side / 2;
  const [heart, dot] = [side * 0.115, Math.max(12, side * (most > 50 ? 0.019 : 0.029))];
  const dial = { inner: heart + dot + 8, outer: half - dot - 30, dot };
  const { rings, dots } = layOut(neighbours, weight, most, dial);
  const pointed = dots.find(({ neighbour }) => neighbour.id === pointedId);
  const stop = dots.find(({ neighbour }) => neighbour.id === stopId) ?? dots[0];

  function onKeyDown(event: KeyboardEvent<HTMLElement>, from: number) {
    if (event.key === "Escape") setPointed(undefined);
    if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const { id } = dots[nextToward(dots, from, ARROWS[event.key])].neighbour;
    event.currentTarget.closest("ul")?.querySelector<HTMLElement>(`[data-id="${id}"]`)?.focus();
  }

  return (
    <div className="rings" style={{ width: side, height: side, "--dot": `${2 * dot}px` } as CSSProperties}>
      <svg viewBox={`${-half} ${-half} ${side} ${side}`} aria-hidden="true">
        {[{ label: "", radius: dial.outer + dot + 2, remoteness: 1 }, ...rings.toReversed()].map(
          ({ label, radius, remoteness }) => (
            <circle
              key={label}
              className="rings-ring"
              r={radius}
              style={{
                fill: `color-mix(in oklab, ${faded(colourOf(centre.dance?.id), remoteness ** 0.6)} ${Math.round(55 - 41 * remoteness)}%, var(--paper))`,
              }}
            />
          ),
        )}
        {rings.map(({ label, radius }) => (
          <text key={label} className="rings-number" y={-radius} dy="0.35em">
            {label}
          </text>
        ))}
        {pointed && <line className="rings-spoke" x2={pointed.x} y2={pointed.y} />}
        <Rim dots={dots} radius={half - 24} reach={dot / dial.outer} />
      </svg>
      <div className="rings-centre" style={{ width: 2 * heart, borderColor: colourOf(centre.dance?.id) }}>
        <Preview sources={together([centre]).sources} poster={centre.poster_url} label={centre.title} />
      </div>
      <ul aria-label="Neighbours on the map. Arrow keys go from one to another, and Enter puts it at the centre.">
        {/* In an order that no weight changes, so that the dots glide to their new places. */}
        {dots
          .toSorted((one, other) => one.neighbour.id.localeCompare(other.neighbour.id))
          .map((placed) => {
            const { id, dance, same_performer, group } = placed.neighbour;
            const whole = group ?? placed.neighbour;
            return (
              <li key={id} style={{ translate: `${placed.x}px ${placed.y}px` }}>
                <Link
                  href={linkTo(id)}
                  className="rings-dot"
                  data-id={id}
                  data-marked={Boolean(provenanceOf(whole))}
                  data-same-performer={same_performer}
                  style={{ borderColor: faded(colourOf(dance?.id), placed.remoteness) }}
                  aria-label={caption(whole.title, provenanceOf(whole)?.toLowerCase(), describe(placed))}
                  tabIndex={placed === stop ? 0 : -1}
                  onKeyDown={(event) => onKeyDown(event, dots.indexOf(placed))}
                  onFocus={(event) => {
                    setStop(id);
                    if (event.target.matches(":focus-visible")) setPointed(id);
                  }}
                  onBlur={() => setPointed(undefined)}
                  onPointerEnter={(event) => event.pointerType === "mouse" && setPointed(id)}
                  onPointerLeave={() => setPointed(undefined)}
                >
                  <img src={whole.poster_url} alt="" style={{ filter: `grayscale(${placed.remoteness.toFixed(2)})` }} />
                </Link>
              </li>
            );
          })}
      </ul>
      {pointed && (
        <Tip spot={{ x: half + pointed.x, y: half + pointed.y, radius: dot }} size={{ width: side, height: side }}>
          <Exhibit
            recording={pointed.neighbour}
            colour={colourOf(pointed.neighbour.dance?.id)}
            note={describe(pointed)}
          />
        </Tip>
      )}
    </div>
  );
}

/** Names the dance that lies in each direction. `reach` is the angle that a dot takes on either side of itself. */
function Rim({ dots, radius, reach }: { dots: Placed<Dot>[]; radius: number; reach: number }) {
  const colourOf = useDanceColours();
  const id = useId();
  const arc = (from: number, to: number, out: number) => {
    const at = (angle: number) => pair({ x: out * Math.cos(angle), y: out * Math.sin(angle) });
    const half = (end: number) => `A${out} ${out} 0 0 ${Number(to > from)} ${at(end)}`;
    return `M${at(from)}${half((from + to) / 2)}${half(to)}`;
  };
  const written: { middle: number; half: number }[] = [];
  return sectors(dots, (neighbour) => neighbour.dance?.name)
    .sort((one, other) => other.to - other.from - (one.to - one.from))
    .map(({ neighbour: { dance, id: key }, name = "", from, to }) => {
      const [middle, half] = [(from + to) / 2, (textWidth(name, "name") + 10) / radius / 2];
      const fits =
        half < 1.5 && written.every((other) => Math.acos(Math.cos(other.middle - middle)) > other.half + half);
      if (fits) written.push({ middle, half });
      const way = Math.sin(middle) > 0 ? -half : half;
      return (
        <g key={key}>
          <path className="rings-band" d={arc(from - reach / 3, to + reach / 3, radius)} stroke={colourOf(dance?.id)} />
          {fits && (
            <>
              <path id={id + key} d={arc(middle - way, middle + way, radius + 13)} fill="none" />
              <text className="rings-name" dy="0.35em">
                <textPath href={`#${id}${key}`} startOffset="50%">
                  {name}
                </textPath>
              </text>
            </>
          )}
        </g>
      );
    });
}
