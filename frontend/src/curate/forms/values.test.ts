import { expect, test } from "vitest";
import { FIELDS } from "./fields";
import { fromTyped, toTyped } from "./values";

test.each([
  ["29,97", "29.97"],
  [" 0,125 ", "0.125"],
  ["1,000", "1,000"],
  ["", null],
])("the number “%s” is sent as %s", (typed, sent) => {
  expect(fromTyped(FIELDS.recordings.frame_rate, typed)).toBe(sent);
});

test("languages are shown by name and sent as codes", () => {
  const spec = FIELDS.dances.other_names;
  const names = ["el", "he", "pt-BR", "yue", ""].map((language) => ({ name: "Χορός", language }));
  const typed = toTyped(spec, names);
  expect(typed).toEqual(["Greek", "Hebrew", "pt-BR", "yue", ""].map((language) => ["Χορός", language]));
  expect(fromTyped(spec, typed)).toEqual(names);
});

test("an emptied start on the performance's clock is its beginning", () => {
  expect(fromTyped(FIELDS.recordings.starts_at, " ")).toBe(0);
});
