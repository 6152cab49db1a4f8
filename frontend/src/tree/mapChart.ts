import type { Schemas } from "../api/client";
import { clamp } from "../player/vectors";
import { inSight, type Point, projector, type Size } from "./chart/camera";
import { type Chart, nextToward, Picture, type Spot, shortened } from "./chart/picture";
import { type Colouring, lookAt } from "./exhibits";

/** With at most this many dots in sight, they have titles; with fewer still, posters. */
const MOST_TITLED = 45;
const MOST_POSTERS = 24;
const MOST_NAMES = 300;
const MARGIN = 48;

/** The recordings on a plane, with one scale for both axes. */
export function mapChart(view: Schemas["MapView"], colouring: Colouring, printed: boolean, size: Size): Chart {
  const { ids, titles } = view.recordings;
  const points = view.x.map((x, row) => ({ x, y: view.y[row] }));
  const extent = (values: number[]) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0.5);
  const unit = Math.min((size.width / 2 - MARGIN / 2) / extent(view.x), (size.height / 2 - MARGIN) / extent(view.y));
  const mostZoom = Math.max(16, points.length / 10);
  const rows = new Map(ids.map((id, row) => [id, row]));
  const hearts = heartsOf(points, colouring);
  return {
    size,
    unit,
    mostZoom,
    aim(key) {
      const row = rows.get(key);
      if (row === undefined) return row;
      const away = Float64Array.from(points, ({ x, y }) => Math.hypot(x - points[row].x, y - points[row].y)).sort();
      const crowd = points.length > MOST_TITLED ? away[MOST_POSTERS / 2] : Number.POSITIVE_INFINITY;
      return { ...points[row], zoom: clamp(Math.min(size.width, size.height) / (2.5 * unit * crowd), 1, mostZoom) };
    },
    step: (key, direction) => ids[rows.has(key) ? nextToward(points, rows.get(key) as number, direction) : 0],
    draw(camera, [chosen]) {
      const project = projector(camera, size, unit);
      const picture = new Picture(size);
      const seen = points.map(({ x, y }, row) => ({ ...project(x, y), row })).filter((at) => inSight(at, size, 20));
      const radius = seen.length > 2000 ? 2 : seen.length > 400 ? 3 : size.width < 500 ? 4 : 5.5;
      const covered = new Set<number>();
      const titled: (Spot & { row: number })[] = [];
      for (const at of seen) {
        const { row } = at;
        const cell = Math.round(at.x / radius) * 4096 + Math.round(at.y / radius);
        if (covered.has(cell) && seen.length > 400 && ids[row] !== chosen && !printed) continue;
        covered.add(cell);
        const { colour } = colouring.categories[colouring.codes[row]];
        const roomy =
          !printed && seen.length <= MOST_POSTERS && seen.every((other) => other === at || apart(at, other) > 46);
        const spot = { ...at, key: ids[row], radius: roomy ? 22 : radius };
        const look = lookAt(view.recordings, row);
        if (roomy) picture.medallions.push({ ...spot, colour, ...look });
        else picture.dot(at, radius, colour, look.hollow);
        picture.spots.push(spot);
        if (spot.key === chosen) picture.encircle(at, spot.radius + 4);
        if (spot.key === chosen) titled.unshift(spot);
        else if (seen.length <= MOST_TITLED) titled.push(spot);
        if (seen.length <= MOST_TITLED) picture.reserve(at, spot.radius);
      }
      for (const spot of titled) {
        const text = shortened(titles[spot.row], "title", Math.min(260, size.width / 2));
        picture.offerBeside(spot, { kind: "title", text, strong: spot.key === chosen });
      }
      for (const { text, x, y } of seen.length > MOST_TITLED ? hearts : []) {
        picture.offerBeside({ ...project(x, y), radius: radius + 6 }, { kind: "name", text });
      }
      return picture;
    },
  };
}

const apart = (one: Point, other: Point) => Math.hypot(one.x - other.x, one.y - other.y);

/** Where to write the commonest categories: at the member nearest to their median, which is never empty ground. */
function heartsOf(points: Point[], { categories, codes }: Colouring) {
  const members = categories.map((): Point[] => []);
  for (const [row, code] of codes.entries()) members[code].push(points[row]);
  const median = (values: number[]) => Float64Array.from(values).sort()[values.length >> 1];
  return members
    .slice(0, -1)
    .map((own, code) => ({ own, text: categories[code].label }))
    .sort((one, other) => other.own.length - one.own.length)
    .slice(0, MOST_NAMES)
    .map(({ own, text }) => {
      const middle = { x: median(own.map(({ x }) => x)), y: median(own.map(({ y }) => y)) };
      return { text, ...own.reduce((best, point) => (apart(point, middle) < apart(best, middle) ? point : best)) };
    });
}
