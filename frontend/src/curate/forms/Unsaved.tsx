import "../workshop.css";
import { skipToken, useQuery } from "@tanstack/react-query";
import { Link, useLocation, useSearch } from "wouter";
import { isGone } from "../../api/client";
import { Button } from "../../design/controls";
import { fetchRecord, mergedInto, type Recording } from "../requests";
import { type Draft, drafts, keepDraft } from "./drafts";
import { Stranded } from "./Stranded";

/** What has been typed into forms that are out of sight. */
export default function Unsaved() {
  return Object.entries(drafts.useValue()).map(([form, draft]) => <Left key={form} form={form} draft={draft} />);
}

function Left({ form, draft }: { form: string; draft: Draft }) {
  const { owner, address } = draft;
  const [[path], search] = [useLocation(), useSearch()];
  const { data: fate } = useQuery({
    queryKey: ["fate", owner],
    queryFn: owner ? () => fateOf(owner) : skipToken,
  });
  if (fate?.gone) return <Stranded form={form} draft={draft} kept={fate.kept} />;

  const tabOf = (query: string) => new URLSearchParams(query).get("tab");
  const there = new URL(address, location.href);
  if (there.pathname === path && tabOf(there.search) === tabOf(search)) return null;
  // A pseudonym that was typed and left unsaved must not be taken for one that is in force.
  return (
    <div className="row workshop-unsaved" role="status">
      You left changes unsaved on another page. <Link href={address}>Go back to them</Link>
      <Button look="quiet small" onClick={() => keepDraft(form)}>
        Discard them
      </Button>
    </div>
  );
}

async function fateOf({ kind, id, attachment }: NonNullable<Draft["owner"]>) {
  try {
    const { attachments } = (await fetchRecord(kind, id)) as Partial<Recording>;
    return { gone: Boolean(attachment) && !attachments?.some((each) => each.id === attachment) };
  } catch (error) {
    if (!isGone(error)) throw error;
    return { gone: true, kept: mergedInto(error) };
  }
}
