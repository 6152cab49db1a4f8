import { Link } from "wouter";
import { Page } from "../design/Page";

export function NotFound() {
  return (
    <Page eyebrow="Not found" title="Nothing is on show here" lede="The address may be mistyped, or not yet public.">
      <Link href="/collection" className="button primary">
        Browse the collection
      </Link>
    </Page>
  );
}
