import { useId } from "react";
import { FONT_SIZES, type Label, type Picture } from "./picture";

export const posterUrl = (id: string) => `/api/v1/recordings/${id}/poster`;

/** A picture as SVG. It is styled by attributes alone, so that a downloaded copy looks the same. */
export function Drawing({ picture }: { picture: Picture }) {
  const id = useId();
  return (
    <>
      <g strokeLinecap="round" strokeLinejoin="round">
        {picture.strokes.map((stroke) => (
          <path
            key={stroke.key}
            className={`chart-${stroke.kind}`}
            d={stroke.path}
            stroke={stroke.colour}
            strokeWidth={stroke.width}
            strokeDasharray={stroke.dash}
            fill={stroke.fill ?? "none"}
            opacity={stroke.opacity}
            transform={stroke.transform}
            vectorEffect={stroke.transform && "non-scaling-stroke"}
          />
        ))}
      </g>
      {picture.medallions.length > 0 && (
        <clipPath id={id} clipPathUnits="objectBoundingBox">
          <circle cx={0.5} cy={0.5} r={0.5} />
        </clipPath>
      )}
      {picture.medallions.map(({ key, x, y, radius, colour, hollow, poster }) => (
        <g key={key} className="chart-medallion" transform={`translate(${x} ${y})`}>
          <circle r={radius} fill="var(--stage)" />
          <image
            href={poster ?? posterUrl(key)}
            x={-radius}
            y={-radius}
            width={2 * radius}
            height={2 * radius}
            preserveAspectRatio="xMidYMid slice"
            clipPath={`url(#${id})`}
          />
          <circle r={radius} fill="none" stroke={colour} strokeWidth={3} strokeDasharray={hollow ? "5 3" : undefined} />
        </g>
      ))}
      {picture.labels.map((label, index) => (
        <Text key={index} label={label} id={`${id}-${index}`} />
      ))}
    </>
  );
}

function Text({
  label: { kind, text, x, y, anchor, turn, along, strong, scale = 1 },
  id,
}: {
  label: Label;
  id: string;
}) {
  return (
    <>
      {along && <path id={id} d={along} fill="none" />}
      <text
        className={`chart-${kind}`}
        transform={along ? undefined : `translate(${x.toFixed(1)} ${y.toFixed(1)}) rotate(${(turn ?? 0).toFixed(2)})`}
        dy="0.35em"
        textAnchor={anchor}
        fontFamily={kind === "name" ? "var(--serif)" : "var(--sans)"}
        fontSize={FONT_SIZES[kind] * scale}
        fontWeight={strong ? 600 : 400}
        fill={strong ? "var(--accent)" : kind === "figure" ? "var(--muted)" : "var(--ink)"}
        stroke="var(--paper)"
        strokeWidth={3.5}
        strokeLinejoin="round"
        paintOrder="stroke"
      >
        {along ? (
          <textPath href={`#${id}`} startOffset="50%">
            {text}
          </textPath>
        ) : (
          text
        )}
      </text>
    </>
  );
}
