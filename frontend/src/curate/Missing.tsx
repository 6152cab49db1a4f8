import { Link } from "wouter";
import { isGone } from "../api/client";
import { Page, Section } from "../design/Page";
import type { Query } from "../design/states";
import { Unavailable } from "../shell/Unavailable";
import { RecordHistory } from "./History";
import { type Kind, mergedInto } from "./requests";

/** Stands in for a record's page until the record has come, or if it is gone. */
export function Missing({ kind, id, query }: { kind: Kind; id: string; query: Query<unknown> }) {
  if (!isGone(query.error)) return <Unavailable query={query} />;
  const kept = mergedInto(query.error);
  return (
    <Page
      title={kept ? "This record was merged into another" : "This record is not here"}
      lede={
        kept ? <Link href={`/curate/${kind}/${kept}`}>Open the record that was kept</Link> : "It may have been deleted."
      }
    >
      <Section title="What the history holds of it">
        <RecordHistory id={id} />
      </Section>
    </Page>
  );
}
