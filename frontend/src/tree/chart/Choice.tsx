import { Field } from "../../design/controls";

interface ChoiceProps {
  label: string;
  /** Each choice's name, by its value. */
  choices: Record<string, string>;
  value: string;
  onChange: (value: string) => void;
}

export function Choice({ label, choices, value, onChange }: ChoiceProps) {
  return (
    <Field label={label}>
      <select value={value} onChange={(event) => onChange(event.target.value)}>
        {Object.entries(choices).map(([choice, name]) => (
          <option key={choice} value={choice}>
            {name}
          </option>
        ))}
      </select>
    </Field>
  );
}
