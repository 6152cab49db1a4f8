import { type ChangeEvent, useId } from "react";
import { Button, Check, Field } from "../../design/controls";
import { capitalised } from "../../design/format";
import { type NamedKind, useNamedList, useVocabulary } from "../requests";
import { spoken } from "../words";
import type { Spec, Specs } from "./fields";
import { LinkPicker } from "./LinkPicker";
import { LANGUAGES } from "./languages";
import type { Pair, Typed } from "./values";

interface Props<T = Typed> {
  spec: Spec;
  value: T;
  onChange: (value: T) => void;
  error?: string;
}

interface ControlsProps {
  specs: Specs;
  typed: (name: string) => Typed;
  onChange: (name: string, value: Typed) => void;
  errors?: Record<string, string>;
}

/** The controls of some fields, under their groups' headings. */
export function Controls({ specs, typed, onChange, errors }: ControlsProps) {
  const fields = Object.entries(specs);
  return [...new Set(fields.map(([, spec]) => spec.group))].map((group) => (
    <fieldset key={group ?? ""} className="workshop-fields">
      {group && <legend>{group}</legend>}
      {fields
        .filter(([, spec]) => spec.group === group)
        .map(([name, spec]) => (
          <div key={name} data-field={name} data-control={spec.control}>
            <Control spec={spec} value={typed(name)} error={errors?.[name]} onChange={(next) => onChange(name, next)} />
          </div>
        ))}
    </fieldset>
  ));
}

export function Control({ value, ...props }: Props) {
  const { spec, onChange } = props;
  if (typeof value === "boolean") {
    return (
      <>
        <Check checked={value} onChange={onChange}>
          {spec.label}
        </Check>
        {spec.hint && <p className="note">{spec.hint}</p>}
      </>
    );
  }
  if (typeof value !== "string") {
    return spec.control === "joints" ? <Joints {...props} value={value} /> : <Pairs {...props} value={value} />;
  }
  if (spec.control === "link") return <LinkPicker {...spec} kind={spec.kind as NamedKind} {...{ value, onChange }} />;
  return <Text {...props} value={value} />;
}

function Text({ spec, value, onChange, error }: Props<string>) {
  const id = useId();
  const known = useNamedList(spec.kind ?? "dances", { q: value.slice(0, 200), limit: 8 }, spec.control === "name");
  const offered = spec.control === "name" ? known.data?.items.map((record) => record.name) : spec.offered;
  const control = {
    value,
    required: spec.required,
    "aria-label": spec.label,
    "aria-description": spec.hint,
    "aria-invalid": Boolean(error),
    onChange: (event: ChangeEvent<{ value: string }>) => onChange(event.target.value),
  };
  return (
    <Field label={spec.label} hint={spec.hint} error={error}>
      {spec.choices ? (
        <select {...control}>
          {Object.entries(spec.choices).map(([choice, name]) => (
            <option key={choice} value={choice}>
              {name}
            </option>
          ))}
        </select>
      ) : spec.control === "prose" || spec.control === "lines" ? (
        <textarea {...control} dir="auto" rows={2} />
      ) : (
        <input {...control} dir="auto" autoComplete="off" list={offered && id} />
      )}
      {offered && <Offered id={id} wordings={offered} />}
    </Field>
  );
}

function Offered({ id, wordings }: { id: string; wordings: string[] }) {
  return (
    <datalist id={id}>
      {[...new Set(wordings)].map((wording) => (
        <option key={wording} value={wording} />
      ))}
    </datalist>
  );
}

const PAIRS = {
  names: {
    sides: ["Name", "Language"],
    add: "Add a name",
    offered: [...LANGUAGES.keys()].sort(),
    advice: "Choose each language from the list, or give its ISO 639 code, such as yue or pt-BR.",
  },
  experience: {
    sides: ["Genre", "Years"],
    add: "Add a genre",
    offered: [],
    advice: "Years are a number from 0 to 120.",
  },
};

function Pairs({ spec, value, onChange, error }: Props<Pair[]>) {
  const id = useId();
  const { sides, add, offered, advice } = PAIRS[spec.control as keyof typeof PAIRS];
  return (
    <fieldset className="workshop-pairs">
      <legend>{spec.label}</legend>
      {value.map((pair, row) => (
        <div key={row}>
          {sides.map((side, index) => (
            <Field key={side} label={side}>
              <input
                dir="auto"
                required={index === 0 && Boolean(pair[1])}
                list={index === 1 ? id : undefined}
                value={pair[index]}
                onChange={({ target }) => onChange(value.with(row, pair.with(index, target.value) as Pair))}
              />
            </Field>
          ))}
          <Button look="quiet" aria-label={`Remove ${pair[0]}`} onClick={() => onChange(value.toSpliced(row, 1))}>
            Remove
          </Button>
        </div>
      ))}
      <Offered id={id} wordings={offered} />
      {error && <FieldFault>{advice}</FieldFault>}
      <Button look="small" onClick={() => onChange([...value, ["", ""]])}>
        {add}
      </Button>
    </fieldset>
  );
}

function FieldFault({ children }: { children: string }) {
  return (
    <p role="alert" className="workshop-fault">
      {children}
    </p>
  );
}

function Joints({ spec, value, onChange, error }: Props<Pair[]>) {
  const joints = useVocabulary()?.joints;
  const mapping = Object.fromEntries(value);
  function specOf(joint: string): Spec {
    const label = capitalised(spoken(joint));
    if (!spec.offered?.length) return { label };
    const found = !mapping[joint] && spec.found?.[joint];
    const names = [...spec.offered, mapping[joint]].filter(Boolean).map((name) => [name, name]);
    return {
      label,
      choices: {
        "": found ? `${found} (as found)` : spec.found && !mapping[joint] ? "None found" : "Let the museum tell",
        ...Object.fromEntries(names),
      },
    };
  }
  return (
    <details className="workshop-joints">
      <summary>
        {spec.label} {value.length > 0 && <span className="mark">{value.length} set by hand</span>}
      </summary>
      <p className="note">Which of the file’s joints is each part of the body? {spec.hint}</p>
      <div>
        {joints?.map((joint) => (
          <Text
            key={joint}
            spec={specOf(joint)}
            value={mapping[joint] ?? ""}
            onChange={(name) => onChange(Object.entries({ ...mapping, [joint]: name }).filter(([, each]) => each))}
          />
        ))}
      </div>
      {error && <FieldFault>{error}</FieldFault>}
    </details>
  );
}
