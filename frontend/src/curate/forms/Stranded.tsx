import { navigate } from "wouter/use-browser-location";
import { Button } from "../../design/controls";
import { Facts } from "../../design/Page";
import { Action } from "../parts";
import { fetchRecord, type Kind } from "../requests";
import { NOUNS } from "../words";
import { type Draft, drafts, formOf, keepDraft, withoutField } from "./drafts";
import { Shown } from "./Shown";

const bringIntoView = (panel: HTMLElement | null) => void panel?.scrollIntoView({ block: "nearest" });

/** What was typed for a record that has since been deleted, or merged into the `kept` one. */
export function Stranded({ form, draft, kept }: { form: string; draft: Draft; kept?: string }) {
  const { specs, typed, owner } = draft;
  if (!owner) return null;
  const noun = owner.attachment ? "attachment" : NOUNS[owner.kind];
  const facts = Object.entries(typed).map(([name, value]) => [
    specs[name].label,
    <Shown key={name} spec={specs[name]} value={value} />,
  ]);
  return (
    <section
      ref={bringIntoView}
      className="panel stack workshop-notice workshop-stranded"
      role="alert"
      aria-label="What you typed"
    >
      <h2>
        The {noun} that you were editing was {kept ? "merged into another" : "deleted"}
      </h2>
      <p className="note">This is what you had typed and not saved. It stays here until you discard it.</p>
      <Facts facts={Object.fromEntries(facts)} />
      <div className="row">
        {kept && (
          <Action look="primary" act={() => carryOver(form, draft, owner.kind, kept)}>
            Carry it over to the {noun} that was kept
          </Action>
        )}
        <Button look="quiet" onClick={() => keepDraft(form)}>
          Discard it
        </Button>
      </div>
    </section>
  );
}

/** Puts the text in the kept record's form, unsaved. A field that was typed in there too stays behind. */
async function carryOver(form: string, draft: Draft, kind: Kind, id: string) {
  const [target, address] = [formOf(id, draft.specs), `/curate/${kind}/${id}`];
  const record = await fetchRecord(kind, id);
  const begun = drafts.get()[target] ?? { ...draft, base: record, typed: {}, address, owner: { kind, id } };
  const carried = Object.keys(draft.typed).filter((name) => !(name in begun.typed));
  const taken = <T,>(values: Record<string, T>) => Object.fromEntries(carried.map((name) => [name, values[name]]));
  keepDraft(target, {
    ...begun,
    // With the old base, the form shows where the kept record says something else, before that is overwritten.
    base: { ...begun.base, ...taken(draft.base) },
    typed: { ...begun.typed, ...taken(draft.typed) },
  });
  keepDraft(form, carried.reduce(withoutField, draft));
  navigate(address);
}
