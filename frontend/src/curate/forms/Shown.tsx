import { isGone } from "../../api/client";
import { type NamedKind, useNamed } from "../requests";
import { NOUNS, nameOf } from "../words";
import type { Spec } from "./fields";
import { type Typed, toWords } from "./values";

export function LinkedName({ kind, id }: { kind: NamedKind; id: string }) {
  const { data, error } = useNamed(kind, id);
  return data ? nameOf(data) : isGone(error) ? `a ${NOUNS[kind]} that is gone` : "…";
}

/** A field's value, in words. */
export function Shown({ spec, value }: { spec: Spec; value: Typed }) {
  if (spec.kind && value) return <LinkedName kind={spec.kind} id={String(value)} />;
  return toWords(spec, value) || <i>blank</i>;
}
