import type { Schemas } from "../../api/client";
import { Field } from "../../design/controls";

type Scale = Schemas["CollectionScale"];

/** The API's filters for the lowest and the highest third of the collection. */
function ends({ name, low, high, thirds }: Scale): [filter: string, word: string][] {
  const [lower, upper] = thirds.map((bound) => bound.toFixed(6));
  return [
    [`${name}::${lower}`, low],
    [`${name}:${upper}:`, high],
  ];
}

interface QualitiesProps {
  scales: Scale[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

/** Filters by what analysis measured. */
export function Qualities({ scales, chosen, onChange }: QualitiesProps) {
  const filterOf = (scale: Scale) => chosen.find((filter) => filter.startsWith(`${scale.name}:`));
  const field = (scale: Scale) => {
    const filter = filterOf(scale);
    const choices = new Map([["", "Any"], ...ends(scale)]);
    // A link keeps the bounds that it was made with, although the collection's thirds may have moved since.
    if (filter && !choices.has(filter)) {
      const [, lowest, highest] = filter.split(":");
      choices.set(filter, `${lowest ? `From ${lowest} ` : ""}${highest ? `up to ${highest} ` : ""}${scale.unit}`);
    }
    const choose = (next: string) => onChange([...chosen, next].filter((each) => each && each !== filter));
    return (
      <Field key={scale.name} label={scale.label}>
        <select value={filter ?? ""} onChange={(event) => choose(event.target.value)}>
          {[...choices].map(([value, word]) => (
            <option key={value} value={value}>
              {word}
            </option>
          ))}
        </select>
      </Field>
    );
  };
  const laban = scales.filter((scale) => scale.component);
  return (
    <fieldset className="qualities">
      <legend>How it moves</legend>
      <p className="note">Measured from the motion. Each choice is a third of the collection.</p>
      {scales.filter((scale) => !scale.component).map(field)}
      {laban.length > 0 && (
        <details open={laban.some(filterOf) || undefined}>
          <summary>Laban qualities</summary>
          {laban.map(field)}
        </details>
      )}
    </fieldset>
  );
}

/** The options that sort by each quality, from either end. */
export function QualitySorts({ scales }: { scales: Scale[] }) {
  return scales.map(({ name, label, low, high }) => (
    <optgroup key={name} label={label}>
      <option value={`-measure:${name}`}>{high} first</option>
      <option value={`measure:${name}`}>{low} first</option>
    </optgroup>
  ));
}
