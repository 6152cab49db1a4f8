import { type KeyboardEvent, useState } from "react";
import { api } from "../api/client";
import { ProvenanceMark } from "../design/cards";
import { Field, useDraft } from "../design/controls";
import { type Exhibits, leafOf, originAt } from "./exhibits";

const ASKED = 40;
const SHOWN = 8;

interface FinderProps {
  label: string;
  /** The recordings that can be found. */
  among: Exhibits;
  onFind: (id: string) => void;
}

/** Finds a recording by its title at once, and then by the collection's search, which knows other names and ignores accents. */
export function Finder({ label, among, onFind }: FinderProps) {
  const [asked, setAsked] = useState("");
  const [text, setText] = useDraft(asked, setAsked);
  const q = asked.trim();
  const { data, error } = api.useQuery(
    "get",
    "/api/v1/recordings",
    { params: { query: { q, limit: ASKED } } },
    { enabled: q !== "" },
  );
  const typed = text.trim().toLowerCase();
  const answered = typed !== "" && text === asked;
  const { ids, titles } = among;
  const byTitle = (typed ? [...titles.keys()] : [])
    .filter((row) => titles[row].toLowerCase().includes(typed))
    .sort((one, other) => titles[one].length - titles[other].length);
  const bySearch = (answered && data ? data.items : [])
    .map(({ id }) => ids.indexOf(leafOf(among, id)))
    .filter((row) => row >= 0);
  const found = [...new Set([...byTitle, ...bySearch])].map((row) => ({
    id: ids[row],
    title: titles[row],
    origin: originAt(among, row),
  }));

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
        if (found.length) choose(found[0].id);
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
          {found.slice(0, SHOWN).map(({ id, title, origin }) => (
            <li key={id}>
              <button type="button" onClick={() => choose(id)}>
                <span>
                  {title} <ProvenanceMark of={origin} />
                </span>
              </button>
            </li>
          ))}
        </ul>
      )}
      <p className="note" role="status">
        {answered && error instanceof Error && error.message}
        {answered && data && !found.length && "Nothing here matches that."}
        {found.length > SHOWN && "More match. Add a word to narrow them down."}
      </p>
    </form>
  );
}
