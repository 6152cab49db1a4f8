import { type KeyboardEvent, useEffect, useId, useRef, useState } from "react";
import { useAction } from "../../api/actions";
import { Fault } from "../parts";
import { createRecord, type NamedKind, useNamed, useNamedList } from "../requests";
import { about, NOUNS, nameOf } from "../words";

interface Props {
  label: string;
  kind: NamedKind;
  /** The chosen record's id, or "". */
  value: string;
  onChange: (id: string) => void;
  hint?: string;
  required?: boolean;
  /** Offer no way to add a record. */
  existingOnly?: boolean;
  otherThan?: string;
}

/** Finds one of any number of records by name, or adds it. */
export function LinkPicker({ label, kind, value, onChange, hint, required, existingOnly, otherThan }: Props) {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState<string>();
  const [open, setOpen] = useState(false);
  const [active, setActive] = useState(0);
  const chosen = useNamed(kind, value).data;
  const q = text?.trim() ?? "";
  const list = useNamedList(kind, { q: q.slice(0, 200), limit: 8 }, open);
  const found = list.data?.items.filter((record) => record.id !== otherThan) ?? [];
  const exact = found.filter((record) => record.name.toLowerCase() === q.toLowerCase());
  // Until the museum has answered for this very text, a name that it already has would be offered as new.
  const answered = list.isSuccess && !list.isFetching;
  const add = useAction(async () => choose((await createRecord(kind, { name: q })).id));

  function choose(record: string) {
    onChange(record);
    setText(undefined);
    setOpen(false);
  }

  const options = found.map((record) => ({
    key: record.id,
    name: nameOf(record),
    note: about(record),
    take: () => choose(record.id),
  }));
  if (q && !existingOnly && answered && !add.isPending) {
    const note = `as ${exact.length ? "another" : "a new"} ${NOUNS[kind]}`;
    options.push({ key: "new", name: `Add “${q}”`, note, take: add.run });
  }

  // A name that was typed but not chosen would otherwise be dropped in silence.
  useEffect(() => input.current?.setCustomValidity(q ? `Choose a ${NOUNS[kind]} from the list.` : ""), [q, kind]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      setActive(open ? (active + (event.key === "ArrowUp" ? options.length - 1 : 1)) % (options.length || 1) : 0);
      setOpen(true);
    } else if (open && event.key === "Enter") {
      if (answered) options[active]?.take();
    } else if (open && event.key === "Escape") {
      choose(value);
    } else return;
    event.preventDefault();
  }

  const shown = open && options.length > 0;
  return (
    <div className="field workshop-picker">
      <span id={`${id}-label`}>{label}</span>
      <div>
        <input
          ref={input}
          role="combobox"
          aria-labelledby={`${id}-label`}
          aria-expanded={shown}
          aria-controls={id}
          aria-autocomplete="list"
          aria-activedescendant={shown ? `${id}-${active}` : undefined}
          autoComplete="off"
          placeholder="Type to find…"
          required={required}
          value={text ?? (chosen ? nameOf(chosen) : "")}
          onClick={() => setOpen(true)}
          onChange={({ target }) => {
            setText(target.value);
            setActive(0);
            setOpen(true);
            if (!target.value.trim()) onChange("");
          }}
          onKeyDown={onKeyDown}
          onBlur={() => (!q ? choose(value) : exact.length === 1 ? choose(exact[0].id) : setOpen(false))}
        />
        <div id={id} role="listbox" aria-label={`${NOUNS[kind]}s found`} hidden={!shown}>
          {options.map((option, index) => (
            <div
              key={option.key}
              id={`${id}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              onMouseDown={(event) => {
                event.preventDefault();
                if (event.detail < 2) option.take();
              }}
            >
              {option.name} <small>{option.note}</small>
            </div>
          ))}
        </div>
      </div>
      {hint && <small>{hint}</small>}
      <Fault error={add.error ?? list.error} />
    </div>
  );
}
