import { expect, test } from "vitest";
import { byColour, categoryColours } from "./palette";

function legendOf(values: number) {
  const labels = Array.from({ length: values }, (_, index) => `D${index}`);
  const colourOf = categoryColours(labels);
  return byColour(labels.map((label) => ({ label, colour: colourOf(label) }))).map(({ label }) => label);
}

test("a colour that comes round again stands once, for all that it may mean", () => {
  expect(legendOf(3)).toEqual(["D0", "D1", "D2"]);
  expect(legendOf(16).slice(0, 3)).toEqual(["D0 or D14", "D1 or D15", "D2"]);
  expect(legendOf(57).slice(0, 2)).toEqual(["D0, D14, D28 or 2 others", "D1, D15, D29 or D43"]);
  expect(legendOf(57)).toHaveLength(14);
});
