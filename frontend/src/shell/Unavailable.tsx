import { Link } from "wouter";
import { hasStatus } from "../api/client";
import { Page } from "../design/Page";
import { Failure, Loading, type Query } from "../design/states";
import { NotFound } from "./NotFound";

/** Stands in for a whole page whose record has not come: still loading, unknown, withdrawn, or failed. */
export function Unavailable({ query }: { query: Query<unknown> }) {
  const { error, refetch } = query;
  if (hasStatus(error, 404)) return <NotFound />;
  if (hasStatus(error, 410)) {
    return (
      <Page eyebrow="Withdrawn" title="No longer on show" lede={`${error.message} Its address will never be reused.`}>
        <Link href="/collection" className="button primary">
          Browse the collection
        </Link>
      </Page>
    );
  }
  return error ? <Failure error={error} retry={refetch} /> : <Loading />;
}
