import type { Schemas } from "../api/client";
import { capitalised, caption, count } from "../design/format";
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

/** A group's dancers share the leaf of the one who stands for them. */
export const leafOf = ({ partners }: Exhibits, id: string) => (Object.hasOwn(partners, id) ? partners[id] : id);

export const originAt = ({ synthetic, estimated }: Exhibits, row: number) => ({
  synthetic: synthetic[row],
  estimated: estimated[row],
});

/** How a leaf is drawn: hollow unless it was captured, and with its group's poster if it has one. */
export const lookAt = (exhibits: Exhibits, row: number) => ({
  hollow: exhibits.synthetic[row] || exhibits.estimated[row],
  poster: exhibits.groups[exhibits.ids[row]]?.poster_url,
});

/** Counts what was not captured, among a run of recordings. It is empty if all were. */
export function uncaptured({ synthetic, estimated }: Exhibits, first = 0, end = synthetic.length): string {
  let [studies, estimates] = [0, 0];
  for (let row = first; row < end; row++) {
    if (synthetic[row]) studies++;
    else if (estimated[row]) estimates++;
  }
  return [
    studies && count(studies, "synthetic study", "synthetic studies"),
    estimates && count(estimates, "estimate from video", "estimates from video"),
  ]
    .filter(Boolean)
    .join(" and ");
}

export function exhibitAt(exhibits: Exhibits, row: number) {
  const labelOf = (field: FieldName) => exhibits[field].choices[exhibits[field].codes[row]]?.label;
  const id = exhibits.ids[row];
  const group = exhibits.groups[id];
  return {
    recording: { id, title: exhibits.titles[row], ...originAt(exhibits, row), group },
    note: caption(labelOf("dance"), labelOf("country"), group ? count(group.dancers, "dancer") : labelOf("performer")),
  };
}
