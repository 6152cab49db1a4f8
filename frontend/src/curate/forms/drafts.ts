import { createStore } from "../../shell/store";
import type { Kind, Values } from "../requests";
import type { Specs } from "./fields";
import type { Typed } from "./values";

export interface Draft {
  /** The record as it was when the curator began to type. */
  base: Values;
  typed: Record<string, Typed>;
  /** Where the form is. */
  address: string;
  specs: Specs;
  /** The record that the form edits, or a part of. A form that adds a record has none. */
  owner?: { kind: Kind; id: string; attachment?: string };
}

/** What has been typed and not saved, by form. It survives a change of page and an expired sign-in. */
export const drafts = createStore<Record<string, Draft>>({}, (all) => Object.keys(all).length > 0);

/** Names the form that has these fields of a record. */
export const formOf = (id: string, specs: Specs) => `${id} ${Object.keys(specs)[0]}`;

export function keepDraft(form: string, draft?: Draft) {
  const { [form]: _, ...others } = drafts.get();
  drafts.set(draft && Object.keys(draft.typed).length ? { ...others, [form]: draft } : others);
}

export const withoutField = (draft: Draft, name: string): Draft => {
  const { [name]: _, ...typed } = draft.typed;
  return { ...draft, typed };
};
