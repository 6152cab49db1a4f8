import { scaleLinear } from "d3-scale";
import { curve, type Dance, type Link } from "./links";

export const ROW = 54;
const MARGIN = 26;
const UNDATED_COLUMN = 64;
const TICK_ROOM = 52;
/** Years. A longer stretch in which no dance's period starts or ends takes less room than its length. */
const LONGEST_GAP = 60;

const yearName = (year: number) => (year < 0 ? `${-year} BC` : String(year));

/** A row for each dance with its period along one axis of years, and the links as curves. All in pixels. */
export function layOutYears(dances: Dance[], links: Link[], width: number) {
  const periodOf = ({ first_year, last_year }: Dance) => [first_year, last_year].filter((year) => year !== null);
  const hasUndated = dances.some((dance) => !periodOf(dance).length);
  const right = width - MARGIN - (hasUndated ? UNDATED_COLUMN : 0);
  const years = [...new Set(dances.flatMap(periodOf))].sort((one, other) => one - other);
  if (years.length === 1) years.splice(0, 1, years[0] - 5, years[0] + 5);

  const gaps = years.map((year, index) => year - (years[index - 1] ?? year));
  let total = 0;
  const stops = gaps.map((gap) => {
    total += gap > LONGEST_GAP ? LONGEST_GAP * (1 + Math.log(gap / LONGEST_GAP) / 2) : gap;
    return total;
  });
  const xOf = scaleLinear(
    years,
    stops.map((stop) => MARGIN + (stop / total) * (right - MARGIN)),
  );

  const ticks: { x: number; label: string }[] = [];
  for (const step of years.length ? [1000, 500, 100, 50, 10, 1] : []) {
    if (step < 10 && ticks.length > 1) break;
    for (let year = Math.ceil(years[0] / step) * step; year <= (years.at(-1) as number); year += step) {
      const x = xOf(year);
      if (year && ticks.every((tick) => Math.abs(tick.x - x) >= TICK_ROOM)) ticks.push({ x, label: yearName(year) });
    }
  }
  const undatedX = width - UNDATED_COLUMN / 2;
  if (hasUndated) ticks.push({ x: undatedX, label: "Undated" });

  const rows = new Map(
    dances.map((dance, index) => {
      const period = periodOf(dance).map((year) => xOf(year));
      const [from = undatedX, to = from] = period;
      // "Or earlier" and "or later" run to the end of the axis.
      const open = period.length === 1;
      const bar = {
        from: open && dance.first_year === null ? 4 : from,
        to: open && dance.last_year === null ? right + MARGIN / 2 : to,
      };
      return [dance.id, { dance, ...bar, open, x: (from + to) / 2, y: (index + 0.5) * ROW }];
    }),
  );
  const curves = links.flatMap((link) => {
    const [from, to] = [rows.get(link.source), rows.get(link.target)];
    if (!from || !to) return [];
    // Parents swing out below the line of dates and the rest above it, wider the more rows they cross.
    const swing = Math.min(width / 2.5, 16 + Math.abs(to.y - from.y) * 0.65);
    const [upper, lower] = from.y < to.y ? [from, to] : [to, from];
    const control =
      link.relation === "parent"
        ? { x: Math.max(2, from.x - Math.max(0, swing - (to.x - from.x))), y: to.y - (to.y - from.y) * 0.25 }
        : { x: Math.min(width - 2, Math.max(lower.x, upper.x + swing)), y: upper.y + (lower.y - upper.y) * 0.35 };
    return [{ link, ...curve(from, control, to, 11) }];
  });
  return { rows: [...rows.values()], curves, ticks };
}
