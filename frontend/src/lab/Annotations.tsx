import { useMutation, useQuery } from "@tanstack/react-query";
import { type FormEvent, useId, useState } from "react";
import { api, client, everyItem, queryClient, type Schemas } from "../api/client";
import { Field } from "../design/controls";
import { capitalised, caption, clock } from "../design/format";
import { Loaded } from "../design/states";
import { usePlayheadValue } from "../player/playhead";
import { about, address, type Bench } from "./bench";
import { REPORTS, useReports } from "./Learned";
import { Band, Bands } from "./lanes";
import { Numbers } from "./parts";

type Annotation = Schemas["AnnotationView"];
type Passages = Omit<Bench, "qualities" | "standings">;

const OWN = "/api/v1/curation/recordings/{id}/annotations/{annotation_id}";
const SUGGESTIONS = ["fluid", "rigid", "light", "heavy", "sudden", "sustained", "direct", "indirect"];

const refresh = () =>
  Promise.all([["annotations"], REPORTS].map((queryKey) => queryClient.invalidateQueries({ queryKey })));

export function Annotations(bench: Passages) {
  const { recording, preview, playhead, span } = bench;
  const account = api.useQuery("get", "/api/v1/session").data?.account;
  const query = useQuery({
    queryKey: ["annotations", recording.id, account?.id],
    queryFn: () => everyItem((paging) => client.GET("/api/v1/recordings/{id}/annotations", about(bench, paging))),
  });
  const [edited, setEdited] = useState<Annotation>();
  const removal = useMutation({
    mutationFn: ({ id }: Annotation) =>
      client.DELETE(OWN, { params: { path: { id: recording.id, annotation_id: id } } }),
    onSuccess: (_, { id }) => {
      if (id === edited?.id) setEdited(undefined);
      return refresh();
    },
  });
  const remove = (item: Annotation) => confirm("Delete this annotation?") && removal.mutate(item);

  return (
    <>
      <Loaded query={query}>
        {(items) =>
          items.length === 0 ? (
            <p className="note">No curator has written about this recording yet.</p>
          ) : (
            <>
              <Bands span={span}>
                {[...new Set(items.map(({ quality }) => quality))].map((name) => (
                  <Band
                    key={name}
                    playhead={playhead}
                    span={span}
                    label={capitalised(name ?? "remarks")}
                    layers={[{ stretches: items.filter(({ quality }) => quality === name) }]}
                  />
                ))}
              </Bands>
              <ul className="lab-notes">
                {items.map((item) => (
                  <li key={item.id}>
                    <button
                      type="button"
                      className="button small"
                      disabled={item.start === item.end}
                      onClick={() => playhead.loop([item.start, item.end])}
                    >
                      {item.start < item.end ? `${clock(item.start, 1)}–${clock(item.end, 1)}` : "Trimmed away"}
                    </button>
                    <div>
                      <p className="prose">{item.text}</p>
                      <p className="note">
                        {caption(item.quality && `${item.quality}: ${item.value} of 10`, item.annotator)}
                      </p>
                    </div>
                    {account && (account.name === item.annotator || account.role === "administrator") && (
                      <span>
                        <button type="button" className="button small quiet" onClick={() => setEdited(item)}>
                          Edit
                        </button>
                        <button type="button" className="button small quiet" onClick={() => remove(item)}>
                          Delete
                        </button>
                      </span>
                    )}
                  </li>
                ))}
              </ul>
            </>
          )
        }
      </Loaded>
      {removal.error && <p role="alert">{removal.error.message}</p>}
      {account && <Form key={edited?.id} {...bench} edited={edited} onDone={() => setEdited(undefined)} />}
      <Numbers downloads={{ Annotations: address(`recordings/${recording.id}/annotations.csv`, { preview }) }} />
    </>
  );
}

function Form({ recording, playhead, edited, onDone }: Passages & { edited?: Annotation; onDone: () => void }) {
  const loop = usePlayheadValue(playhead, (head) => head.range);
  const [start, end] = edited ? [edited.start, edited.end] : (loop ?? [0, recording.duration]);
  const [text, setText] = useState(edited?.text ?? "");
  const [quality, setQuality] = useState(edited?.quality ?? "");
  const names = new Set([...(useReports().data ?? []).map((report) => report.quality), ...SUGGESTIONS]);
  const list = useId();
  const saving = useMutation({
    mutationFn: (body: Schemas["AnnotationForm"]) =>
      edited
        ? client.PUT(OWN, { params: { path: { id: recording.id, annotation_id: edited.id } }, body })
        : client.POST("/api/v1/curation/recordings/{id}/annotations", { params: { path: { id: recording.id } }, body }),
    onSuccess: async () => {
      setText("");
      setQuality("");
      await refresh();
      onDone();
    },
  });

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const number = (name: string) => Number(form.get(name));
    const rating = quality.trim() ? { quality, value: number("value") } : {};
    saving.mutate({ start: number("start"), end: number("end"), text, ...rating });
  }
  const time = { type: "number", min: 0, step: "any", required: true };
  return (
    <form className="panel stack" onSubmit={submit} aria-label="Annotation">
      <h3>{edited ? "Edit this annotation" : "Annotate a passage"}</h3>
      <div className="lab-fields">
        <Field label="From (seconds)">
          <input key={start} name="start" {...time} defaultValue={Number(start.toFixed(2))} />
        </Field>
        <Field label="To (seconds)">
          <input key={end} name="end" {...time} defaultValue={Number(end.toFixed(2))} />
        </Field>
        <Field label="Quality">
          <input list={list} maxLength={60} value={quality} onChange={(event) => setQuality(event.target.value)} />
        </Field>
        <Field label="How much, 0 to 10">
          {/* No default: given one, the report's annotators left it at 5. */}
          <input
            name="value"
            type="number"
            min={0}
            max={10}
            required
            disabled={!quality.trim()}
            defaultValue={edited?.value ?? ""}
          />
        </Field>
      </div>
      <datalist id={list}>
        {[...names].map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <Field label="Text" hint="Whoever can see this recording can read it. Only curators see your name.">
        <textarea rows={2} maxLength={2000} value={text} onChange={(event) => setText(event.target.value)} />
      </Field>
      {saving.error && <p role="alert">{saving.error.message}</p>}
      <p className="row">
        <button type="submit" className="button primary" disabled={saving.isPending}>
          Save annotation
        </button>
        {edited ? (
          <button type="button" className="button quiet" onClick={onDone}>
            Cancel
          </button>
        ) : (
          <span className="note">A loop in the player fills in the times.</span>
        )}
      </p>
    </form>
  );
}
