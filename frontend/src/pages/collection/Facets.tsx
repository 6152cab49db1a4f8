import { useState } from "react";
import type { Schemas } from "../../api/client";
import { Check } from "../../design/controls";
import { capitalised } from "../../design/format";

const FACETS = {
  holds: "Holds",
  dance: "Dance",
  country: "Country",
  period: "First known",
  formation: "Danced as",
  gender: "Gender",
  performer: "Performer",
};
type Filters = Record<keyof typeof FACETS | "measure", string[]>;

export const NO_FILTERS: Filters = {
  holds: [],
  dance: [],
  country: [],
  period: [],
  formation: [],
  gender: [],
  performer: [],
  measure: [],
};

const SHOWN_AT_FIRST = 6;

interface FacetsProps {
  facets: Schemas["Facets"];
  chosen: Filters;
  onChange: (changes: Partial<Filters>) => void;
}

export function Facets({ facets, chosen, onChange }: FacetsProps) {
  // Where everything is of one kind, there is nothing to choose.
  const names = (Object.keys(FACETS) as (keyof typeof FACETS)[]).filter(
    (facet) => facet !== "holds" || facets.holds.length > 1 || chosen.holds.length,
  );
  return names.map((facet) => (
    <Facet
      key={facet}
      name={FACETS[facet]}
      values={facets[facet]}
      chosen={chosen[facet]}
      onChange={(values) => onChange({ [facet]: values })}
    />
  ));
}

interface FacetProps {
  name: string;
  values: Schemas["FacetValue"][];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

function Facet({ name, values, chosen, onChange }: FacetProps) {
  const [all, setAll] = useState(false);
  if (!values.length) return null;
  const long = values.length > SHOWN_AT_FIRST + 1;
  const shown = values.filter(({ value }, index) => all || !long || index < SHOWN_AT_FIRST || chosen.includes(value));
  return (
    <fieldset>
      <legend>{name}</legend>
      {shown.map(({ value, label, count }) => (
        <Check
          key={value}
          checked={chosen.includes(value)}
          onChange={(on) => onChange(on ? [...chosen, value] : chosen.filter((other) => other !== value))}
        >
          <span>{label === value ? capitalised(label) : label}</span>
          <small>{count.toLocaleString("en")}</small>
        </Check>
      ))}
      {long && (
        <button type="button" className="button quiet small" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show all ${values.length}`}
        </button>
      )}
    </fieldset>
  );
}
