import type { Schemas } from "../../api/client";
import type { Spec } from "./fields";

import { languageCode, languageName } from "./languages";

export type Pair = [string, string];
/** A value as its control holds it, which may be half written. */
export type Typed = string | boolean | Pair[];

export const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

export function toTyped(spec: Spec, value: unknown): Typed {
  switch (spec.control) {
    case "check":
      return Boolean(value);
    case "lines":
      return ((value ?? []) as string[]).join("\n");
    case "names":
      return ((value ?? []) as Schemas["OtherName-Output"][]).map(({ name, language }) => [
        name,
        languageName(language),
      ]);
    case "experience":
    case "joints":
      return Object.entries(value ?? {}).map(([key, each]) => [key, String(each)]);
    default:
      return String(value ?? "");
  }
}

/** Numbers go as text, for the server to judge. "29,97" has a decimal comma; "1,000" may not, and is refused. */
const decimal = (text: string) => (/^[1-9]\d{0,2},\d{3}$/.test(text.trim()) ? text : text.trim().replace(",", "."));

export function fromTyped(spec: Spec, typed: Typed): unknown {
  if (typeof typed === "boolean") return typed;
  if (typeof typed === "string") {
    if (spec.control === "lines") return typed.split("\n").filter((line) => line.trim());
    if (spec.control === "number") return decimal(typed) || (spec.blank ?? null);
    return spec.control === "choice" || spec.control === "link" ? typed || null : typed;
  }
  const pairs = typed.filter((pair) => pair.join("").trim());
  if (spec.control === "names") return pairs.map(([name, language]) => ({ name, language: languageCode(language) }));
  return Object.fromEntries(pairs.map(([key, each]) => [key, spec.control === "joints" ? each : decimal(each)]));
}

export function toWords(spec: Spec, typed: Typed): string {
  if (typeof typed === "boolean") return typed ? "Yes" : "No";
  if (typeof typed === "string") return spec.choices?.[typed] ?? typed;
  return typed.map(([left, right]) => (right ? `${left} (${right})` : left)).join(", ");
}
