/**
 * Colours for categories, which hold on light and dark paper. They come from the schemes of Okabe and Ito and of Paul
 * Tol, which are safe for colour-blind readers, and the most distinct come first. Colour is never the only cue.
 */
const PALETTE = [
  "#3f8fd0",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#d55e00",
  "#88ccee",
  "#7a5fc0",
  "#ddcc77",
  "#aa3355",
  "#999933",
  "#77ccaa",
  "#ffaabb",
  "#a67c52",
  "#33668a",
];

/** For what has no value in the field that is coloured. */
export const UNKNOWN_COLOUR = "#938b80";

/** A colour for each of these values, in their order. Past the end of the palette, colours come round again. */
export function categoryColours<T>(values: T[]): (value: T | null | undefined) => string {
  const colours = new Map([...new Set(values)].map((value, index) => [value, PALETTE[index % PALETTE.length]]));
  return (value) => colours.get(value as T) ?? UNKNOWN_COLOUR;
}

export interface Meaning {
  label: string;
  colour: string;
}

const MOST_NAMED = 4;

/** A legend in which no colour stands twice: one that has come round again names all that it may mean. */
export function byColour(meanings: Meaning[]): Meaning[] {
  return [...new Set(meanings.map(({ colour }) => colour))].map((colour) => {
    const labels = meanings.filter((each) => each.colour === colour).map(({ label }) => label);
    if (labels.length > MOST_NAMED)
      labels.splice(MOST_NAMED - 1, labels.length, `${labels.length - MOST_NAMED + 1} others`);
    return { colour, label: new Intl.ListFormat("en-GB", { type: "disjunction" }).format(labels) };
  });
}
