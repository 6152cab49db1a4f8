import { Link } from "wouter";
import { api } from "../../api/client";
import { count } from "../../design/format";
import { Action } from "../parts";
import { byId, POLL_MILLISECONDS, type Recording, saveRecord } from "../requests";
import { overlap } from "./Duplicates";

/** What the rest of the collection says of a recording: which dance it may be, and whether it is here already. */
export function Advice({ recording }: { recording: Recording }) {
  const { data, error } = api.useQuery("get", "/api/v1/curation/recordings/{id}/suggestions", byId(recording.id), {
    refetchInterval: ({ state }) => state.data?.state === "pending" && 2 * POLL_MILLISECONDS,
  });
  if (!data) return error && <p className="note">No dance could be suggested just now.</p>;
  const { state, duplicates, dances, neighbours } = data;
  const agrees = dances[0]?.dance.id === recording.dance_id;
  const suggested = dances.slice(0, 3).map(({ dance, neighbours: votes }) => (
    <div key={dance.id} className="row workshop-spread">
      <span>
        {dance.name}{" "}
        <span className="note">
          {votes} of the {neighbours.length} nearest
        </span>
      </span>
      {dance.id !== recording.dance_id && (
        <Action look="small" act={() => saveRecord("recordings", recording, { dance_id: dance.id })}>
          File under {dance.name}
        </Action>
      )}
    </div>
  ));
  const caveat = <p className="note">Judged by movement alone, and only among the dances that are already on show.</p>;
  return (
    <>
      {duplicates.length > 0 && (
        <div className="panel stack workshop-notice">
          <h2>This take may be here already</h2>
          {duplicates.slice(0, 5).map((pair) => (
            <p key={pair.second.id}>
              <Link href={`/curate/recordings/${pair.second.id}`}>{pair.second.title}</Link>{" "}
              <span className="note">{overlap(pair)}</span>
            </p>
          ))}
          {duplicates.length > 5 && <Link href="/curate/duplicates">{count(duplicates.length - 5, "other")}</Link>}
        </div>
      )}
      {state === "too_short" && <p className="note">It plays, but is too short to compare with other dances.</p>}
      {state === "too_weak" && (
        <p className="note">The estimate is weak nearly throughout, so it is not compared with other dances.</p>
      )}
      {dances.length > 0 && (
        <details className="bench-advice" open={!recording.dance_id}>
          <summary>
            {agrees ? "Its neighbours agree: it moves most like" : "Suggested dance:"} {dances[0].dance.name}
          </summary>
          <div className="stack">
            {suggested}
            {caveat}
          </div>
        </details>
      )}
    </>
  );
}
