import { Link } from "wouter";
import { api, client, type Schemas } from "../../api/client";
import { RecordingCard } from "../../design/cards";
import { caption } from "../../design/format";
import { Page } from "../../design/Page";
import { Empty } from "../../design/states";
import { Action, Paged, useCursor } from "../parts";

const useDuplicates = (query: { cursor?: string; limit: number }) =>
  api.useQuery("get", "/api/v1/curation/duplicates", { params: { query } });

export function overlap({ agreement, offset }: Schemas["LikelyDuplicate"]): string {
  const shift = Math.abs(offset) >= 0.1 && `shifted by ${Math.abs(offset).toFixed(1)} s`;
  return caption(`${Math.floor(agreement * 100)}% alike, frame by frame`, shift);
}

const dismiss = ({ first, second }: Schemas["LikelyDuplicate"]) =>
  client.DELETE("/api/v1/curation/duplicates/{first}/{second}", {
    params: { path: { first: first.id, second: second.id } },
  });

export function DuplicatesLink() {
  if (!useDuplicates({ limit: 1 }).data?.items.length) return null;
  return (
    <Link href="/curate/duplicates" className="button quiet">
      Likely duplicates
    </Link>
  );
}

export function Duplicates() {
  const lede =
    "Pairs that seem to hold the same take, perhaps trimmed or on another skeleton. Open one to withdraw or delete it, or keep both.";
  return (
    <Page title="Likely duplicates" lede={lede}>
      <Paged query={useDuplicates({ cursor: useCursor(), limit: 24 })} empty={<Empty title="None found" />}>
        {(pairs) => (
          <div className="workshop-duplicates">
            {pairs.map((pair) => (
              <div key={pair.first.id + pair.second.id} className="panel stack">
                <ul className="cards">
                  {[pair.first, pair.second].map((each) => (
                    <RecordingCard key={each.id} recording={each} href={`/curate/recordings/${each.id}`} />
                  ))}
                </ul>
                <div className="row workshop-spread">
                  <p className="note">{overlap(pair)}</p>
                  <Action look="small" act={() => dismiss(pair)}>
                    Keep both
                  </Action>
                </div>
              </div>
            ))}
          </div>
        )}
      </Paged>
    </Page>
  );
}
