import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useAction } from "../api/actions";
import { api, client, everyItem, type Schemas } from "../api/client";
import { keepDraft } from "../curate/forms/drafts";
import { Button } from "../design/controls";
import { capitalised, caption, clock } from "../design/format";
import { Loaded } from "../design/states";
import { AnnotationForms, formOfAnnotation, OWN } from "./AnnotationForm";
import { about, address, type Bench } from "./bench";
import { Band, Bands } from "./lanes";
import { Numbers } from "./parts";

type Annotation = Schemas["AnnotationView"];
type Passages = Omit<Bench, "qualities" | "standings" | "withheld">;

export function Annotations(bench: Passages) {
  const { recording, preview, playhead, span } = bench;
  const account = api.useQuery("get", "/api/v1/session").data?.account;
  const query = useQuery({
    queryKey: ["annotations", recording.id, account?.id],
    queryFn: () => everyItem((paging) => client.GET("/api/v1/recordings/{id}/annotations", about(bench, paging))),
  });
  const [edited, setEdited] = useState<string>();
  const removal = useAction(async ({ id }: Annotation) => {
    await client.DELETE(OWN, { params: { path: { id: recording.id, annotation_id: id } } });
    keepDraft(formOfAnnotation(recording.id, id));
  });
  const remove = (item: Annotation) => confirm("Delete this annotation?") && removal.run(item);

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
                        <Button look="small quiet" onClick={() => setEdited(item.id)}>
                          Edit
                        </Button>
                        <Button look="small quiet" onClick={() => remove(item)}>
                          Delete
                        </Button>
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
      {account && query.data && (
        <AnnotationForms {...bench} annotations={query.data} edited={edited} onDone={() => setEdited(undefined)} />
      )}
      <Numbers downloads={{ Annotations: address(`recordings/${recording.id}/annotations.csv`, { preview }) }} />
    </>
  );
}
