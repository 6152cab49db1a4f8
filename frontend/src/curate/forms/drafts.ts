import type { Values } from "../requests";
import { createStore } from "../store";
import type { Typed } from "./values";

export interface Draft {
  /** The record as it was when the curator began to type. */
  base: Values;
  typed: Record<string, Typed>;
  /** Where the form is. */
  address: string;
}

/** What has been typed and not saved, by form. It survives a change of page and an expired sign-in. */
export const drafts = createStore<Record<string, Draft>>({}, (all) => Object.keys(all).length > 0);

export function keepDraft(form: string, draft?: Draft) {
  const { [form]: _, ...others } = drafts.get();
  drafts.set(draft && Object.keys(draft.typed).length ? { ...others, [form]: draft } : others);
}

export const withoutField = (draft: Draft, name: string): Draft => {
  const { [name]: _, ...typed } = draft.typed;
  return { ...draft, typed };
};
