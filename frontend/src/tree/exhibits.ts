import type { Schemas } from "../api/client";
import { capitalised, caption } from "../design/format";
import { categoryColours, UNKNOWN_COLOUR } from "../design/palette";

export type Exhibits = Schemas["Exhibits"];

export const FIELDS = {
  dance: "Dance",
  country: "Country",
  period: "Period",
  performer: "Performer",
  formation: "Solo, couple or group",
  gender: "Gender",
};
type FieldName = keyof typeof FIELDS;

export interface Category {
  label: string;
  colour: string;
  count: number;
}

/** `codes` gives each recording's place in `categories`, of which the last is for the unknown. */
export interface Colouring {
  categories: Category[];
  codes: number[];
}

export function colouringOf(exhibits: Exhibits, field: FieldName, danceColour: (id: string) => string): Colouring {
  const { choices } = exhibits[field];
  const codes = exhibits[field].codes.map((code) => (code < 0 ? choices.length : code));
  const colourOf = field === "dance" ? danceColour : categoryColours(choices.map((choice) => choice.value));
  const categories = [
    ...choices.map(({ value, label }) => ({
      label: label === value ? capitalised(label) : label,
      colour: colourOf(value),
      count: 0,
    })),
    { label: "Not known", colour: UNKNOWN_COLOUR, count: 0 },
  ];
  for (const code of codes) categories[code].count++;
  return { categories, codes };
}

/** The categories among a run of recordings, the commonest first. */
export function tally({ categories, codes }: Colouring, first = 0, end = codes.length): Category[] {
  const counted = categories.map((category) => ({ ...category, count: 0 }));
  for (let row = first; row < end; row++) counted[codes[row]].count++;
  return counted.filter(({ count }) => count).sort((one, other) => other.count - one.count);
}

export const MIXED = "var(--edge)";

/** The colour of a run of recordings, if most of them share one. */
export function prevailingColour(colouring: Colouring, first: number, size: number): string {
  const [commonest] = tally(colouring, first, first + size);
  return commonest.count > size / 2 ? commonest.colour : MIXED;
}

export function exhibitAt(exhibits: Exhibits, row: number) {
  const labelOf = (field: FieldName) => exhibits[field].choices[exhibits[field].codes[row]]?.label;
  return {
    recording: { id: exhibits.ids[row], title: exhibits.titles[row], synthetic: exhibits.synthetic[row] },
    note: caption(labelOf("dance"), labelOf("country"), labelOf("performer")),
  };
}
