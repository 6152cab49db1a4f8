import { type GeoPermissibleObjects, geoEqualEarth, geoPath } from "d3-geo";
import { clamp } from "../player/vectors";
import { type Point, projector, type Size } from "../tree/chart/camera";
import { type Chart, nextToward, Picture } from "../tree/chart/picture";
import { curve, DASHES, type Dance, isLocated, type Link, touches, widthOf } from "./links";

const MOST_ZOOM = 24;

interface World {
  land: GeoPermissibleObjects;
  dances: Dance[];
  links: Link[];
  colourOf: (dance: string) => string;
}

/** Dances on an equal-area map. Those of one country stand in a ring round it, clockwise in order of date. */
export function worldChart({ land, dances: all, links, colourOf }: World, size: Size): Chart {
  const dances = all.filter(isLocated);
  const placeOf = ({ longitude, latitude }: Dance): [number, number] => [longitude ?? 0, latitude ?? 0];
  const unit = Math.min(size.width, size.height) / 2;
  const projection = geoEqualEarth().fitSize([size.width, size.height], land);
  const outline = geoPath(projection).digits(2)(land) ?? "";
  const homes = dances.map((dance) => {
    const [x, y] = projection(placeOf(dance)) as [number, number];
    return { x: (x - size.width / 2) / unit, y: (y - size.height / 2) / unit };
  });
  const compatriots = dances.map((dance) => dances.filter((other) => other.country_code === dance.country_code));
  const rows = new Map(dances.map(({ id }, row) => [id, row]));
  const dot = size.width < 500 ? 4.5 : 6.5;

  function placesAt(project: (x: number, y: number) => Point, zoom: number): Point[] {
    return dances.map((dance, row) => {
      const { x, y } = project(homes[row].x, homes[row].y);
      const { length } = compatriots[row];
      const radius = length > 1 ? Math.max(1.7 * dot, 0.55 * dot * length) * Math.min(zoom, 9) ** 0.7 : 0;
      const angle = (2 * Math.PI * compatriots[row].indexOf(dance)) / length;
      return { x: x + radius * Math.sin(angle), y: y - radius * Math.cos(angle) };
    });
  }

  return {
    size,
    unit,
    mostZoom: MOST_ZOOM,
    aim(key) {
      // A dance is seen with its relatives; without one, all the dances are.
      const wanted = links.flatMap((link) => (touches(link, key) ? [link.source, link.target] : []));
      const seen = homes.filter(
        (_, row) => !rows.has(key) || dances[row].id === key || wanted.includes(dances[row].id),
      );
      if (!seen.length) return undefined;
      const [[x, wide], [y, tall]] = (["x", "y"] as const).map((axis) => {
        const values = seen.map((home) => home[axis]);
        return [(Math.min(...values) + Math.max(...values)) / 2, (Math.max(...values) - Math.min(...values)) * unit];
      });
      return { x, y, zoom: clamp(Math.min((0.62 * size.width) / wide, (0.6 * size.height) / tall), 1, 4) };
    },
    step(key, direction) {
      const places = placesAt((x, y) => ({ x: x * unit, y: y * unit }), 1);
      return dances[rows.has(key) ? nextToward(places, rows.get(key) as number, direction) : 0]?.id;
    },
    draw(camera, [chosen]) {
      const picture = new Picture(size);
      const project = projector(camera, size, unit);
      const corner = project(-size.width / 2 / unit, -size.height / 2 / unit);
      const transform = `translate(${corner.x} ${corner.y}) scale(${camera.zoom})`;
      picture.trace({ kind: "land", colour: "var(--paper)", fill: "var(--line)", width: 0.6, transform }, outline);

      const places = placesAt(project, camera.zoom);
      for (const link of links) {
        const [from, to] = [link.source, link.target].map((id) => places[rows.get(id) ?? -1]);
        if (!from || !to) continue;
        const bow = from.x < to.x ? 0.22 : -0.22;
        const control = {
          x: (from.x + to.x) / 2 + bow * (to.y - from.y),
          y: (from.y + to.y) / 2 - bow * (to.x - from.x),
        };
        const { line, head } = curve(from, control, to, dot + 3);
        const ink = {
          kind: "link",
          colour: link.relation === "parent" ? colourOf(link.source) : "var(--edge)",
          width: widthOf(link),
          opacity: rows.has(chosen) ? (touches(link, chosen) ? 1 : 0.15) : 0.8,
        };
        picture.trace({ ...ink, dash: DASHES[link.relation] }, line);
        if (link.relation === "parent") picture.trace(ink, head);
      }

      for (const [row, { id, example }] of dances.entries()) {
        picture.dot(places[row], dot, colourOf(id), example.synthetic || example.estimated);
        picture.spots.push({ key: id, ...places[row], radius: dot });
        picture.reserve(places[row], dot);
        if (id === chosen) picture.encircle(places[row], dot + 4);
      }
      const order = [...dances.keys()].sort(
        (one, other) => Number(dances[other].id === chosen) - Number(dances[one].id === chosen),
      );
      for (const row of order) {
        const label = { kind: "title", text: dances[row].name, strong: dances[row].id === chosen } as const;
        const west = places[row].x < project(homes[row].x, homes[row].y).x - 1;
        if (west && picture.offer({ ...label, x: places[row].x - dot - 4, y: places[row].y, anchor: "end" })) continue;
        picture.offerBeside({ ...places[row], radius: dot }, label);
      }
      return picture;
    },
  };
}
