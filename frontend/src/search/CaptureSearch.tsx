import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { client } from "../api/client";
import { useWeight } from "../design/Alike";
import { Button, Field } from "../design/controls";
import { Failure, Loading } from "../design/states";
import { useViewState } from "../shell/useViewState";
import { Results, sending } from "./Results";

/** Relatives of the visitor's own capture. `number` tells it from their other files. */
export function CaptureSearch({ file, number }: { file: File; number: number }) {
  const [weight] = useWeight();
  const [{ take, dancer }, setView] = useViewState({ take: 1, dancer: 1, start: 0, end: 0, match: "" });
  const choose = (whom: { take: number; dancer: number }) => setView({ ...whom, start: 0, end: 0, match: "" });
  const query = useQuery({
    queryKey: ["search", number, take, dancer, weight],
    queryFn: async () => {
      const params = { query: { take, dancer, style_weight: weight } };
      return (await client.POST("/api/v1/search", { ...sending(file), params })).data;
    },
    placeholderData: keepPreviousData,
  });
  if (query.error) {
    return (
      <div className="stack">
        <Failure error={query.error} retry={query.refetch} />
        {take + dancer > 2 && (
          <p>
            <Button onClick={() => choose({ take: 1, dancer: 1 })}>Back to the first dancer</Button>
          </p>
        )}
      </div>
    );
  }
  if (!query.data) return <Loading>Reading your capture…</Loading>;

  const { capture } = query.data;
  const read = { take: capture.take, dancer: capture.dancer };
  return (
    <Results
      capture={capture}
      title="Your capture"
      dances={query}
      queryKey={["search", number, read]}
      find={async (span) =>
        (await client.POST("/api/v1/search/phrases", { ...sending(file), params: { query: { ...span, ...read } } }))
          .data
      }
    >
      {capture.takes + capture.dancers > 2 && (
        <div className="row">
          <Choice label="Take" of={capture.takes} value={take} onChange={(take) => choose({ take, dancer: 1 })} />
          <Choice label="Dancer" of={capture.dancers} value={dancer} onChange={(dancer) => choose({ take, dancer })} />
        </div>
      )}
    </Results>
  );
}

function Choice(props: { label: string; of: number; value: number; onChange: (value: number) => void }) {
  if (props.of < 2) return null;
  return (
    <Field label={props.label}>
      <select value={props.value} onChange={(event) => props.onChange(Number(event.target.value))}>
        {Array.from({ length: props.of }, (_, index) => index + 1).map((number) => (
          <option key={number} value={number}>
            {number} of {props.of}
          </option>
        ))}
      </select>
    </Field>
  );
}
