import { expect, test } from "vitest";
import { wordings } from "./Terms";

const dancer = (name: string, credit: string) => ({
  title: "Salsa",
  performer: { id: name, name },
  licence: "",
  credit,
  community_notice: "",
});

test("a credit that all the dancers share is given once, without names", () => {
  expect(wordings([dancer("A", "Archive"), dancer("B", "Archive")], "credit")).toEqual([
    { text: "Archive", whose: "" },
  ]);
});

test("a credit is never taken for that of a dancer who has another, or none", () => {
  const dancers = [dancer("A", ""), dancer("B", "Archive"), dancer("C", "Village"), dancer("D", "Archive")];
  expect(wordings(dancers, "credit")).toEqual([
    { text: "Archive", whose: "B and D" },
    { text: "Village", whose: "C" },
  ]);
});
