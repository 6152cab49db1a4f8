import type { ReactNode } from "react";
import { refresh, useAction } from "../../api/actions";
import { hasStatus } from "../../api/client";
import { Button } from "../../design/controls";
import { Fault } from "../parts";
import { fetchRecord, type Kind, type Saved, saveRecord, type Values } from "../requests";
import { Conflict } from "./Conflict";
import { Controls } from "./Control";
import { type Draft, drafts, formOf, keepDraft, withoutField } from "./drafts";
import type { Specs } from "./fields";
import { fromTyped, same, type Typed, toTyped } from "./values";

/** Somebody else saved one of the form's fields first. `Conflict` shows that, so it needs no message. */
class Overtaken extends Error {}

const differing = (specs: Specs, one: Values, other: Values) =>
  Object.keys(specs).filter((name) => !same(one[name], other[name]));

/** The server names each field that it refuses: "height_cm: Input should be…; weight_kg: …". */
function faultsByField(error: Error | null, specs: Specs): Record<string, string> {
  const faults = [...(error?.message ?? "").matchAll(/(?:^|; )(?:values\.)?(\w+)[^:;]*: (.*?)(?=; \w[^:;]*: |$)/g)];
  const plain = (reason: string) => reason.replace(/^(Input|String)/, "This").replace(/, unable to parse.*/, "");
  return Object.fromEntries(faults.filter(([, name]) => name in specs).map(([, name, why]) => [name, plain(why)]));
}

interface FormProps {
  /** Names the draft. */
  id: string;
  owner?: Draft["owner"];
  specs: Specs;
  record: Values;
  /** Is given only the fields that were typed in, and returns the record as it then is. */
  save: (values: Values) => Promise<Values>;
  verb?: string;
  /** Helpers that fill in fields. */
  children?: (fill: (name: string, value: Typed) => void) => ReactNode;
}

export function Form({ id, owner, specs, record, save, verb = "Save", children }: FormProps) {
  const draft: Draft | undefined = drafts.useValue()[id];
  const saving = useAction(async (sent: Draft) => {
    const typed = Object.entries(sent.typed);
    const saved = await save(Object.fromEntries(typed.map(([name, value]) => [name, fromTyped(specs[name], value)])));
    await refresh();
    // The curator may have typed on while that was on its way.
    const since = Object.entries(drafts.get()[id]?.typed ?? {}).filter(([name, value]) => value !== sent.typed[name]);
    keepDraft(id, { ...sent, base: saved, typed: Object.fromEntries(since) });
  });
  const changed = draft && !saving.isPending ? differing(specs, draft.base, record) : [];
  const errors = faultsByField(saving.error, specs);
  const labels = Object.keys(errors).map((name) => specs[name].label);

  function fill(name: string, value: Typed) {
    const { base, typed } = drafts.get()[id] ?? { base: record, typed: {} };
    const next = {
      base,
      typed: { ...typed, [name]: value },
      address: location.pathname + location.search,
      specs,
      owner,
    };
    keepDraft(
      id,
      !saving.isPending && same(value, toTyped(specs[name], record[name])) ? withoutField(next, name) : next,
    );
  }

  function discard() {
    keepDraft(id);
    saving.reset();
  }

  return (
    <form
      className="workshop-form"
      onSubmit={(event) => {
        event.preventDefault();
        if (draft && !changed.length) saving.run(draft);
      }}
    >
      {draft && changed.length > 0 && (
        <Conflict {...{ specs, record, draft, changed }} onDraft={(next) => keepDraft(id, next)} />
      )}

      <Controls
        specs={specs}
        typed={(name) => draft?.typed[name] ?? toTyped(specs[name], record[name])}
        onChange={fill}
        errors={errors}
      />
      {children?.(fill)}

      <div className="row workshop-save" data-unsaved={Boolean(draft)}>
        <Button type="submit" look="primary" aria-disabled={!draft || changed.length > 0 || saving.isPending}>
          {verb}
        </Button>
        {draft && (
          <Button look="quiet" onClick={discard}>
            Discard changes
          </Button>
        )}
        <span role="status" className="note">
          {saving.isPending ? "Saving…" : draft ? "Not saved yet" : saving.isSuccess && "Saved"}
        </span>
        {!(saving.error instanceof Overtaken) && (
          <Fault error={labels.length ? new Error(`Please look again at: ${labels.join(", ")}.`) : saving.error} />
        )}
      </div>
    </form>
  );
}

interface RecordFormProps extends Omit<FormProps, "id" | "owner" | "save"> {
  kind: Kind;
  record: Saved;
}

/** Some fields of a saved record. */
export function RecordForm({ kind, ...form }: RecordFormProps) {
  const { record, specs } = form;
  async function save(values: Values) {
    try {
      return await saveRecord(kind, record, values);
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      const latest = await fetchRecord(kind, record.id);
      if (latest.version === record.version) throw error;
      if (differing(specs, record, latest).length) throw new Overtaken();
      return saveRecord(kind, latest, values);
    }
  }
  const id = formOf(record.id, specs);
  return <Form key={id} id={id} owner={{ kind, id: record.id }} save={save} {...form} />;
}
