import { expect, test } from "vitest";
import { WHOLE } from "../tree/chart/camera";
import { type Dance, type Link, relativesOf } from "./links";
import { worldChart } from "./worldChart";
import { layOutYears } from "./years";

const dated = (id: string, first_year: number | null, last_year: number | null) =>
  ({ id, first_year, last_year }) as Dance;
const link = (source: string, target: string, relation: Link["relation"]) =>
  ({ source, target, relation, distance: 0.5 }) as Link;

test("a period lies between the ticks of its years, and an undated dance stands apart", () => {
  const { rows, ticks } = layOutYears(
    [dated("a", 1900, 1920), dated("b", 1950, 1950), dated("c", null, null)],
    [],
    700,
  );
  const tick = (label: string) => ticks.find((each) => each.label === label)?.x;
  expect([rows[0].from, rows[0].to, rows[1].x, rows[2].x]).toEqual(["1900", "1920", "1950", "Undated"].map(tick));
});

test("an ancient dance does not crush the recent ones", () => {
  const { rows, ticks } = layOutYears(
    [dated("a", -500, -401), dated("b", 1960, 1969), dated("c", 1990, 1999)],
    [],
    700,
  );
  expect(rows[2].x - rows[1].x).toBeGreaterThan(50);
  expect(ticks.some(({ label }) => label.endsWith("BC"))).toBe(true);
});

test.each([[[dated("a", 1960, 1960)]], [[dated("a", null, null)]], [[dated("a", null, 1900), dated("b", null, null)]]])(
  "few or missing dates still have a place",
  (dances) => {
    for (const { from, x, to } of layOutYears(dances, [], 200).rows)
      expect(0 < from && from <= x && x <= to && to < 200).toBe(true);
  },
);

test("a parent's link makes a child of its target, and no other link does", () => {
  const links = [
    link("a", "b", "parent"),
    link("b", "c", "parent"),
    link("d", "b", "sibling"),
    link("b", "e", "undated"),
  ];
  expect(relativesOf("b", links)).toEqual({
    parents: [links[0]],
    children: [links[1]],
    siblings: [links[2]],
    undated: [links[3]],
  });
});

test("dances lie where their countries do, apart from each other, and the placeless are left out", () => {
  const placed = (id: string, country_code: string | null, longitude: number | null, latitude: number | null) =>
    ({ id, name: id, country_code, longitude, latitude, example: { synthetic: false } }) as Dance;
  const dances = [
    placed("samba", "BR", -50, -10),
    placed("syrtos", "GR", 24, 38),
    placed("zeibekiko", "GR", 24, 38),
    placed("modern", null, null, null),
  ];
  const links = [link("syrtos", "samba", "parent"), link("modern", "samba", "parent")];
  const picture = worldChart(
    { land: { type: "Sphere" }, dances, links, colourOf: String },
    { width: 900, height: 500 },
  ).draw(WHOLE, []);
  const [samba, syrtos, zeibekiko, ...rest] = picture.spots;
  expect(rest).toEqual([]);
  expect(samba.x < 450 && samba.y > 250 && syrtos.x > 450 && syrtos.y < 250).toBe(true);
  expect(zeibekiko.y - syrtos.y).toBeGreaterThan(2 * syrtos.radius);
  expect(picture.strokes.filter(({ kind }) => kind === "link").map(({ colour }) => colour)).toEqual(["syrtos"]);
});
