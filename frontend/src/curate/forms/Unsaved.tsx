import { Link, useLocation, useSearch } from "wouter";
import { Button } from "../parts";
import { drafts, keepDraft } from "./drafts";

/** A pseudonym that was typed and left unsaved must not be taken for one that is in force. */
export function Unsaved() {
  const [[path], search] = [useLocation(), useSearch()];
  const tabOf = (query: string) => new URLSearchParams(query).get("tab");
  const left = Object.entries(drafts.useValue()).find(([, { address }]) => {
    const there = new URL(address, location.href);
    return there.pathname !== path || tabOf(there.search) !== tabOf(search);
  });
  if (!left) return null;
  const [form, { address }] = left;
  return (
    <div className="row workshop-unsaved" role="status">
      You left changes unsaved on another page. <Link href={address}>Go back to them</Link>
      <Button look="quiet small" onClick={() => keepDraft(form)}>
        Discard them
      </Button>
    </div>
  );
}
