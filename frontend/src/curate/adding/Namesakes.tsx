import { MOST_AT_ONCE } from "../../api/client";
import { Control } from "../forms/Control";
import { type NamedKind, useNamedList } from "../requests";
import { about, NOUNS } from "../words";

interface Props {
  kind: NamedKind;
  name: string;
  /** The chosen record's id, or "". */
  value: string;
  onChange: (id: string) => void;
}

const spelling = new Intl.Collator("en", { sensitivity: "base" });

/** Asks which record is meant, if several have this name. */
export function Namesakes({ kind, name, value, onChange }: Props) {
  const q = name.trim().replace(/\s+/g, " ").slice(0, 200);
  const found = useNamedList(kind, { q, limit: MOST_AT_ONCE }, Boolean(q)).data?.items ?? [];
  const namesakes = found.filter((record) => spelling.compare(record.name, q) === 0);
  if (namesakes.length < 2) return null;
  const choices = Object.fromEntries(namesakes.map((record) => [record.id, `${record.name} (${about(record)})`]));
  const spec = {
    label: `Which ${NOUNS[kind]}?`,
    hint: `${namesakes.length} are called “${q}”.`,
    required: true,
    choices: { "": "Choose one", ...choices },
  };
  return <Control spec={spec} value={value} onChange={(id) => onChange(String(id))} />;
}
