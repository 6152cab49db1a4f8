import { describe, expect, test } from "vitest";
import type { Schemas } from "../api/client";
import { Branching, leadingCodes, slotsOf } from "./branching";
import { cameraText, confined, flight, inSight, readCamera, WHOLE } from "./chart/camera";
import { nextToward, shortened } from "./chart/picture";
import { sheetFor } from "./download";
import { colouringOf } from "./exhibits";
import { mapChart } from "./mapChart";
import { type TreeOptions, treeChart } from "./treeChart";

const WIDE = { width: 900, height: 680 };
const PHONE = { width: 358, height: 448 };
const LAYOUTS = ["radial", "rectangular", "dendrogram"] as const;
const halve = (leaves: number) => leaves >> 1;

/** A tree whose every fork gives `split` of its leaves to the first side. The first half of the leaves is one dance. */
function treeOf(leaves: number, split = halve) {
  const [parents, heights]: number[][] = [[], []];
  for (const waiting = [[-1, leaves]]; waiting.length; ) {
    const [parent, size] = waiting.pop() as number[];
    const node = parents.push(parent) - 1;
    heights.push((size - 1) / leaves);
    if (size > 1) waiting.push([node, size - split(size)], [node, split(size)]);
  }
  const each = <T>(value: (row: number) => T) => Array.from({ length: leaves }, (_, row) => value(row));
  const unknown = { choices: [], codes: each(() => -1) };
  const choices = ["Waltz", "Polka"].map((label) => ({ value: label, label, other_names: [] }));
  const view: Schemas["TreeView"] = {
    parents,
    heights,
    support: parents.map(() => 1),
    names: leaves > 3 ? { 1: "Waltz" } : {},
    recordings: {
      ids: each((row) => `r${row}`),
      titles: each((row) => `Take ${row}`),
      synthetic: each(() => false),
      estimated: each(() => false),
      groups: {},
      partners: {},
      placed: each(() => false),
      left_out: 0,
      dance: { choices, codes: each((row) => Number(row >= halve(leaves))) },
      ...{ country: unknown, period: unknown, performer: unknown, formation: unknown, gender: unknown },
    },
  };
  return new Branching(view);
}

const colours = (tree: Branching) => colouringOf(tree.view.recordings, "dance", (id) => id);
const chartOf = (tree: Branching, options: TreeOptions, size = WIDE) =>
  treeChart(tree, slotsOf(tree), colours(tree), options, size);

test("degrees of separation count the edges between two leaves", () => {
  const tree = treeOf(8);
  const degrees = (to: string) => tree.edgesBetween(tree.nodeOf("r0") as number, tree.nodeOf(to) as number).length;
  expect(["r0", "r1", "r2", "r7"].map(degrees)).toEqual([0, 2, 4, 6]);
});

test("every node is found again by its key, and a stranger is not", () => {
  const tree = treeOf(13, (size) => Math.ceil(size / 3));
  const nodes = [...tree.parents.keys()];
  expect(nodes.map((node) => tree.nodeOf(tree.keyOf(node)))).toEqual(nodes);
  expect(["", "r13", "r0.gone"].map((key) => tree.nodeOf(key))).toEqual([undefined, undefined, undefined]);
});

test("a folded branch takes one slot, unless it hides what is chosen", () => {
  const tree = treeOf(8);
  expect(slotsOf(tree, [1]).tips.map((node) => tree.keyOf(node))).toEqual(["r0.r3", "r4", "r5", "r6", "r7"]);
  expect(slotsOf(tree, [1], [tree.nodeOf("r2") as number]).tips).toHaveLength(8);
});

test("a branch is pure only if all of its leaves agree, and is led by its majority", () => {
  const { leading, pure } = leadingCodes(treeOf(4), [1, 1, 0, 1]);
  expect([pure[0], pure[1], pure[4], leading[0]]).toEqual([0, 1, 0, 1]);
});

describe.each(LAYOUTS)("%s", (layout) => {
  test.each([1, 2, 3, 20])("all of %i leaves are in sight with their titles", (leaves) => {
    const tree = treeOf(leaves);
    for (const size of leaves < 20 ? [WIDE, PHONE] : [WIDE]) {
      const picture = chartOf(tree, { layout }, size).draw(WHOLE, []);
      const titles = picture.labels.filter((label) => label.kind === "title" && inSight(label, size));
      expect(titles.map((label) => label.text)).toEqual(tree.view.recordings.titles);
      expect(JSON.stringify(picture.strokes)).not.toMatch(/NaN|Infinity/);
    }
  });

  test.each([halve, () => 1])("of 10,000 leaves few are drawn, and any can be flown to", (split) => {
    const chart = chartOf(treeOf(10_000, split), { layout });
    expect(chart.draw(WHOLE, []).spots.filter(({ key }) => !key.includes(".")).length).toBeLessThan(2200);
    for (const row of [0, 4321, 9999]) {
      const camera = confined(chart.aim(`r${row}`) ?? WHOLE, WIDE, chart.unit, chart.mostZoom);
      const { labels } = chart.draw(camera, [`r${row}`]);
      expect(labels.filter((label) => label.strong && inSight(label, WIDE)).map(({ text }) => text)).toEqual([
        `Take ${row}`,
      ]);
      expect(labels.length).toBeLessThan(60);
    }
  });

  test("a branch keeps its name in sight when its middle is not", () => {
    const chart = chartOf(treeOf(10_000), { layout });
    const { labels } = chart.draw({ ...(chart.aim("r4000") ?? WHOLE), zoom: 12 }, []);
    expect(labels.filter((label) => label.kind === "name" && inSight(label, WIDE)).map(({ text }) => text)).toEqual([
      "Waltz",
    ]);
  });

  test("a printed sheet has every title whole", () => {
    const tree = treeOf(700);
    tree.view.recordings.titles[175] = "A title that goes on and on. ".repeat(6);
    const { labels } = chartOf(
      tree,
      { layout, printed: true },
      sheetFor(layout, 700, tree.view.recordings.titles),
    ).draw(WHOLE, []);
    expect(labels.filter(({ kind }) => kind === "title").map(({ text }) => text)).toEqual(tree.view.recordings.titles);
  });
});

test("a dendrogram's forks stand at their distance on the ruler", () => {
  const { labels, spots } = chartOf(treeOf(5), { layout: "dendrogram" }).draw(WHOLE, []);
  const tick = (text: string) => labels.find((label) => label.text === text)?.x as number;
  expect(spots.find(({ key }) => key === "r0.r4")?.x).toBeCloseTo(tick("0.8"));
  expect(spots.find(({ key }) => key === "r2.r4")?.x).toBeCloseTo(tick("0.4"));
});

test("the arrow keys reach every leaf and fork", () => {
  const chart = chartOf(treeOf(4), { layout: "radial" });
  const moves = [
    ["", "down"],
    ["r3", "down"],
    ["r0", "up"],
    ["r1", "left"],
    ["r0.r3", "left"],
    ["r2.r3", "right"],
  ] as const;
  expect(moves.map(([key, way]) => chart.step(key, way))).toEqual(["r0", "r0", "r3", "r0.r1", "r0.r3", "r2"]);
});

test("a map keeps the proportions of distances", () => {
  const tree = treeOf(3);
  const view = { x: [-1, 1, 1], y: [-0.5, -0.5, 0.5], recordings: tree.view.recordings };
  const [first, second, third] = mapChart(view, colours(tree), false, WIDE).draw(WHOLE, []).spots;
  expect(second.x - first.x).toBeCloseTo(2 * (third.y - second.y));
});

test("dots on the very same place can all be reached", () => {
  const points = [0, 0, 0, 5].map((x) => ({ x, y: 0 }));
  expect([0, 1, 2, 3].map((from) => nextToward(points, from, "right"))).toEqual([1, 2, 3, 3]);
  expect([3, 2, 1].map((from) => nextToward(points, from, "left"))).toEqual([2, 1, 0]);
});

test("a camera survives the address, and a flight ends where it should", () => {
  const camera = { x: -0.25, y: 0.5, zoom: 12 };
  expect(readCamera(cameraText(camera))).toEqual(camera);
  expect(["", "1_2", "a_b_c"].map(readCamera)).toEqual([undefined, undefined, undefined]);
  expect(cameraText(flight(WHOLE, camera, 1))).toBe(cameraText(camera));
  expect(flight(camera, { ...camera, x: 0.9 }, 0.5).zoom).toBeLessThan(3);
});

test("a legend keeps the spelling of a name", () => {
  const { recordings } = treeOf(2).view;
  const column = (value: string, label: string) => ({ choices: [{ value, label, other_names: [] }], codes: [0, 0] });
  const exhibits = { ...recordings, performer: column("p1", "de Souza"), formation: column("solo", "solo") };
  const labels = (["performer", "formation"] as const).map(
    (field) => colouringOf(exhibits, field, String).categories[0].label,
  );
  expect(labels).toEqual(["de Souza", "Solo"]);
});

test("a shortened title keeps the end that tells takes apart", () => {
  expect(shortened("Breaking: basic step 1, dancer 4, take 17", "title", 160)).toMatch(/^Breaking.*….*take 17$/);
});
