// Writes the server's table of countries' places, from the Natural Earth outlines that the world map draws:
//
//     node scripts/places.mjs > ../backend/dance_museum/server/galleries/places.csv
import { createRequire } from "node:module";
import { geoArea, geoBounds, geoCentroid, geoContains, geoDistance } from "d3-geo";
import { feature } from "topojson-client";

const atlas = createRequire(import.meta.url)("world-atlas/countries-10m.json");
const GRID = 24;
const MOST_BORDER_POINTS = 600;

// ISO 3166 countries that the atlas draws as parts of another, each with a box (west, south, east, north) round it.
// Malaysia's larger part is on Borneo, but its main land is the peninsula.
const PARTS = [
  ["074", "Bouvet Island", "Norway", [3, -55, 4, -54]],
  ["162", "Christmas Island", "Indian Ocean Ter.", [105, -11, 106, -10]],
  ["166", "Cocos Islands", "Indian Ocean Ter.", [96, -13, 97, -11]],
  ["175", "Mayotte", "France", [44, -14, 46, -12]],
  ["254", "French Guiana", "France", [-55, 2, -51, 6]],
  ["312", "Guadeloupe", "France", [-62, 15.5, -60, 17]],
  ["458", "Malaysia", "Malaysia", [99, 1, 105, 7]],
  ["474", "Martinique", "France", [-62, 14, -60, 15]],
  ["535", "Caribbean Netherlands", "Netherlands", [-69, 11, -62, 18]],
  ["638", "Réunion", "France", [55, -22, 56, -20]],
  ["744", "Svalbard and Jan Mayen", "Norway", [10, 76, 34, 81]],
  ["772", "Tokelau", "New Zealand", [-173, -10, -171, -8]],
];

function landsOf({ geometry }) {
  const polygons = geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates;
  // An islet that the atlas has rounded inside out would cover the globe.
  return polygons.map((coordinates) => ({ type: "Polygon", coordinates })).filter((land) => geoArea(land) < Math.PI);
}

/** A point inside a land, far from its border and near its centre. The centre itself may lie abroad or at sea. */
function placeIn(land) {
  const rounded = (point) => point.map((degrees) => Number(degrees.toFixed(2)));
  const centre = geoCentroid(land);
  const [[west, south], [east, north]] = geoBounds(land);
  const width = east > west ? east - west : east - west + 360;
  const outline = land.coordinates.flat();
  const border = outline.filter((_, index) => index % Math.ceil(outline.length / MOST_BORDER_POINTS) === 0);
  const candidates = Array.from({ length: GRID ** 2 }, (_, cell) => {
    const point = rounded([
      ((west + (width * ((cell % GRID) + 0.5)) / GRID + 180) % 360) - 180,
      south + ((north - south) * (Math.floor(cell / GRID) + 0.5)) / GRID,
    ]);
    const inland = Math.min(...border.map((edge) => geoDistance(point, edge)));
    return { point, worth: inland - geoDistance(point, centre) / 2 };
  });
  candidates.sort((first, second) => second.worth - first.worth);
  // A land under a kilometre wide may hold no rounded point.
  return candidates.find(({ point }) => geoContains(land, point))?.point ?? rounded(centre);
}

const { features } = feature(atlas, atlas.objects.countries);
const countries = new Map();
for (const country of features.filter(({ id }) => id)) {
  const { name = country.properties.name, lands = [] } = countries.get(country.id) ?? {};
  countries.set(country.id, { name, lands: [...lands, ...landsOf(country)] });
}
for (const [id, name, whole, [west, south, east, north]] of PARTS) {
  const lands = landsOf(features.find(({ properties }) => properties.name === whole)).filter((land) => {
    const [longitude, latitude] = geoCentroid(land);
    return west < longitude && longitude < east && south < latitude && latitude < north;
  });
  countries.set(id, { name, lands });
}

console.log("# Made with Natural Earth 4.1.0 (public domain, naturalearthdata.com) by frontend/scripts/places.mjs.");
console.log("iso_numeric,name,latitude,longitude");
for (const id of [...countries.keys()].sort()) {
  const { name, lands } = countries.get(id);
  const [longitude, latitude] = placeIn(lands.sort((first, second) => geoArea(second) - geoArea(first))[0]);
  console.log([id, name, latitude, longitude].join(","));
}
