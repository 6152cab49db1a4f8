import { type ChangeEvent, useId } from "react";
import { useAction } from "../api/actions";
import { client, type Schemas } from "../api/client";
import { type Draft, drafts, keepDraft, withoutField } from "../curate/forms/drafts";
import { Button, Field } from "../design/controls";
import { usePlayheadValue } from "../player/playhead";
import type { Bench } from "./bench";
import { useReports } from "./Learned";

type Annotation = Schemas["AnnotationView"];
type Props = Pick<Bench, "recording" | "playhead"> & { onDone: () => void };

export const OWN = "/api/v1/curation/recordings/{id}/annotations/{annotation_id}";
const SUGGESTIONS = ["fluid", "rigid", "light", "heavy", "sudden", "sustained", "direct", "indirect"];
const SPECS = {
  start: { label: "From (seconds)" },
  end: { label: "To (seconds)" },
  quality: { label: "Quality" },
  value: { label: "How much, 0 to 10" },
  text: { label: "Text" },
};
type Name = keyof typeof SPECS;

export const formOfAnnotation = (recording: string, annotation = "") => `${recording} annotation ${annotation}`;

/** The form of the annotation that is being `edited`, or that was left half edited, or else that of a new one. */
export function AnnotationForms({
  annotations,
  edited,
  ...props
}: Props & { annotations: Annotation[]; edited?: string }) {
  const prefix = formOfAnnotation(props.recording.id);
  const left = Object.keys(drafts.useValue()).find((form) => form.startsWith(prefix) && form !== prefix);
  const id = annotations.some((each) => each.id === edited) ? edited : left?.slice(prefix.length);
  const form = formOfAnnotation(props.recording.id, id);
  return <Form key={form} {...props} form={form} edited={annotations.find((each) => each.id === id)} />;
}

function Form({ recording, playhead, form, edited, onDone }: Props & { form: string; edited?: Annotation }) {
  const loop = usePlayheadValue(playhead, (head) => head.range);
  const draft: Draft | undefined = drafts.useValue()[form];
  const isNew = form === formOfAnnotation(recording.id);
  const [start, end] = loop ?? [0, recording.duration];
  // An annotation that a colleague has deleted meanwhile is saved anew, from what the draft remembers of it.
  const base: Partial<Annotation> = isNew ? { start, end } : (edited ?? draft?.base ?? {});
  const given = (name: Name) => String(draft?.typed[name] ?? base[name] ?? "");
  const rated = Boolean(given("quality").trim());
  const names = new Set([...(useReports().data ?? []).map((report) => report.quality), ...SUGGESTIONS]);
  const list = useId();

  function close() {
    keepDraft(form);
    onDone();
  }

  const saving = useAction(async () => {
    const rating = rated ? { quality: given("quality"), value: Number(given("value")) } : {};
    const body = { start: Number(given("start")), end: Number(given("end")), text: given("text"), ...rating };
    const { id } = recording;
    if (edited) await client.PUT(OWN, { params: { path: { id, annotation_id: edited.id } }, body });
    else await client.POST("/api/v1/curation/recordings/{id}/annotations", { params: { path: { id } }, body });
    close();
  });

  function control(name: Name) {
    const untouched = typeof base[name] === "number" && draft?.typed[name] === undefined;
    return {
      // A time is shown rounded, but saved as it is unless it is typed in.
      value: untouched ? Number(Number(base[name]).toFixed(2)) : given(name),
      readOnly: saving.isPending,
      onChange({ target: { value } }: ChangeEvent<{ value: string }>) {
        const next = {
          base,
          typed: { ...draft?.typed, [name]: value },
          address: location.pathname + location.search,
          specs: SPECS,
          owner: { kind: "recordings" as const, id: recording.id },
        };
        keepDraft(form, value || base[name] !== undefined ? next : withoutField(next, name));
      },
    };
  }

  const time = { type: "number", min: 0, step: "any", required: true };
  return (
    <form
      className="panel stack"
      aria-label="Annotation"
      onSubmit={(event) => {
        event.preventDefault();
        if (draft) saving.run();
        else onDone();
      }}
    >
      <h3>{isNew ? "Annotate a passage" : "Edit this annotation"}</h3>
      {!isNew && !edited && <p role="alert">This annotation has been deleted meanwhile. Saving adds it again.</p>}
      <div className="lab-fields">
        <Field {...SPECS.start}>
          <input {...time} {...control("start")} />
        </Field>
        <Field {...SPECS.end}>
          <input {...time} {...control("end")} />
        </Field>
        <Field {...SPECS.quality}>
          <input list={list} maxLength={60} {...control("quality")} />
        </Field>
        <Field {...SPECS.value}>
          {/* No default: given one, the report's annotators left it at 5. */}
          <input type="number" min={0} max={10} required disabled={!rated} {...control("value")} />
        </Field>
      </div>
      <datalist id={list}>
        {[...names].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <Field {...SPECS.text} hint="Whoever can see this recording can read it. Only curators see your name.">
        <textarea rows={2} maxLength={2000} {...control("text")} />
      </Field>
      {saving.error && <p role="alert">{saving.error.message}</p>}
      <p className="row">
        <Button type="submit" look="primary" aria-disabled={saving.isPending || !draft}>
          Save annotation
        </Button>
        {(draft || !isNew) && (
          <Button look="quiet" onClick={close}>
            {isNew ? "Discard" : "Cancel"}
          </Button>
        )}
        {isNew && <span className="note">A loop in the player fills in the times.</span>}
      </p>
    </form>
  );
}
