import { useState } from "react";

import { caption } from "../design/format";
import { useDanceColours } from "../design/useDanceColours";
import { useSize } from "../tree/chart/useSize";
import { DASHES, type Dance, type Link, touches, widthOf } from "./links";
import { layOutYears, ROW } from "./years";

interface ChronicleProps {
  dances: Dance[];
  links: Link[];
  chosen: string;
  onChoose: (id: string) => void;
}

/** The dances down the page in order of date, each a button, with their periods and links drawn beside them. */
export function Chronicle({ dances, links, chosen, onChoose }: ChronicleProps) {
  const [frame, size] = useSize();
  const colourOf = useDanceColours();
  const [pointed, setPointed] = useState("");
  const lit = pointed || chosen;
  const layout = size && layOutYears(dances, links, size.width);
  const related = new Set([lit, ...links.flatMap((link) => (touches(link, lit) ? [link.source, link.target] : []))]);
  return (
    <div className="chronicle">
      <div className="chronicle-axis" aria-hidden="true">
        {layout?.ticks.map(({ x, label }) => (
          <span key={label} style={{ left: x }}>
            {label}
          </span>
        ))}
      </div>
      <ol aria-label="Dances in order of date">
        {dances.map(({ id, name, first_known, country, example }) => (
          <li key={id}>
            <button
              type="button"
              style={{ height: ROW }}
              aria-pressed={id === chosen}
              onClick={() => onChoose(id === chosen ? "" : id)}
              onPointerEnter={(event) => event.pointerType === "mouse" && setPointed(id)}
              onPointerLeave={() => setPointed("")}
            >
              <img src={example.poster_url} alt="" loading="lazy" />
              <span>
                <span className="chronicle-name">{name}</span>
                <small>
                  {caption(
                    example.synthetic ? "Synthetic" : example.estimated && "Estimated",
                    first_known || "Date not known",
                    country,
                  )}
                </small>
              </span>
            </button>
          </li>
        ))}
      </ol>
      <div ref={frame} className="chronicle-plot">
        {layout && (
          <svg width={size.width} height={dances.length * ROW} aria-hidden="true">
            {layout.ticks.map(({ x, label }) => (
              <line key={label} x1={x} x2={x} y2="100%" stroke="var(--line)" />
            ))}
            {layout.curves.map(({ link, line, head }) => (
              <g
                key={`${link.source} ${link.target}`}
                className={`chronicle-link ${link.relation}`}
                stroke={link.relation === "parent" ? colourOf(link.source) : "var(--edge)"}
                strokeWidth={widthOf(link)}
                opacity={lit ? (touches(link, lit) ? 1 : 0.18) : 0.85}
              >
                <path d={line} strokeDasharray={DASHES[link.relation]} />
                {link.relation === "parent" && <path d={head} />}
              </g>
            ))}
            {layout.rows.map(({ dance, from, to, x, y, open }) => (
              <g key={dance.id} className="chronicle-period" opacity={!lit || related.has(dance.id) ? 1 : 0.35}>
                <line
                  x1={from}
                  x2={to}
                  y1={y}
                  y2={y}
                  stroke={colourOf(dance.id)}
                  strokeWidth={open ? 4 : 12}
                  strokeDasharray={open ? "0 8" : undefined}
                  opacity={open ? 0.6 : 0.3}
                />
                <circle cx={x} cy={y} r={7.5} fill={colourOf(dance.id)} stroke="var(--paper)" strokeWidth={2} />
              </g>
            ))}
          </svg>
        )}
      </div>
    </div>
  );
}
