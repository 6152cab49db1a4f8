import { keepPreviousData } from "@tanstack/react-query";
import { type KeyboardEvent, useState } from "react";
import { api } from "../api/client";
import { SyntheticMark } from "../design/cards";
import { Field, useDraft } from "../design/controls";

const ASKED = 40;
const SHOWN = 8;

interface FinderProps {
  label: string;
  /** The recordings that can be found. */
  among: string[];
  onFind: (id: string) => void;
}

/** Finds a recording by the collection's own search, which knows other names and ignores accents. */
export function Finder({ label, among, onFind }: FinderProps) {
  const [asked, setAsked] = useState("");
  const [text, setText] = useDraft(asked, setAsked);
  const q = asked.trim();
  const { data, error, isPlaceholderData } = api.useQuery(
    "get",
    "/api/v1/recordings",
    { params: { query: { q, limit: ASKED } } },
    { enabled: q !== "", placeholderData: keepPreviousData },
  );
  const open = q !== "" && text.trim() !== "";
  const isExact = (title: string) => Number(title.toLowerCase() === q.toLowerCase());
  const found = (open && data ? data.items : [])
    .filter(({ id }) => among.includes(id))
    .sort((one, other) => isExact(other.title) - isExact(one.title));

  function choose(id: string) {
    setText("");
    setAsked("");
    onFind(id);
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
  }

  return (
    <form
      className="tree-finder"
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        if (found.length && text === asked && !isPlaceholderData) choose(found[0].id);
      }}
    >
      <Field label={label}>
        <input
          type="search"
          placeholder="Title, dance or performer"
          maxLength={200}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      {found.length > 0 && (
        <ul className="gallery-list" aria-label="Matches">
          {found.slice(0, SHOWN).map(({ id, title, synthetic }) => (
            <li key={id}>
              <button type="button" onClick={() => choose(id)}>
                <span>
                  {title} {synthetic && <SyntheticMark />}
                </span>
              </button>
            </li>
          ))}
        </ul>
      )}
      <p className="note" role="status">
        {open && error instanceof Error && error.message}
        {open && data && !found.length && "Nothing here matches that."}
        {found.length > SHOWN && "More match. Add a word to narrow them down."}
      </p>
    </form>
  );
}
