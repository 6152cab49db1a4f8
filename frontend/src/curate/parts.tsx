import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { useAction } from "../api/actions";
import { Button, Field, useDraft } from "../design/controls";
import { Loaded, type Query } from "../design/states";
import { useViewState } from "../shell/useViewState";

export function Fault({ error }: { error: Error | null }) {
  if (!error) return null;

  return (
    <p role="alert" className="workshop-fault">
      {error.message}
    </p>
  );
}

/** A button that changes something at once, and says why if it could not. */
export function Action({ act, look, children }: { act: () => Promise<unknown>; look?: string; children: ReactNode }) {
  const action = useAction(act);
  return (
    <>
      {/* Once Publish has become Withdraw it is another button, which a second Enter does not press. */}
      <Button key={String(children)} look={look} aria-disabled={action.isPending} onClick={() => action.run()}>
        {children}
      </Button>
      <Fault error={action.error} />
    </>
  );
}

interface DialogProps {
  label: string;
  look?: string;
  title: string;
  children: (close: () => void) => ReactNode;
}

/** A button, and the dialog that it opens. */
export function Dialog({ label, look, title, children }: DialogProps) {
  const [open, setOpen] = useState(false);
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    if (open && !dialog.current?.open) dialog.current?.showModal();
  }, [open]);
  return (
    <>
      <Button look={look} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && (
        <dialog ref={dialog} className="workshop-dialog" aria-labelledby={id} onClose={() => setOpen(false)}>
          <h2 id={id}>{title}</h2>
          {children(() => dialog.current?.close())}
        </dialog>
      )}
    </>
  );
}

interface Confirmation {
  /** The words on the button that goes ahead. */
  verb: string;
  act: () => Promise<unknown>;
  look?: string;
  ready?: boolean;
  /** What must be typed, each time anew. */
  word?: string;
  children: ReactNode;
}

/** A button that first says what will happen. Its children may ask for what the action needs. */
export function Confirm({ label, title, ...confirmation }: Confirmation & { label: string; title: string }) {
  return (
    <Dialog label={label} look={confirmation.look} title={title}>
      {(close) => <Question {...confirmation} close={close} />}
    </Dialog>
  );
}

export function Question({
  verb,
  act,
  look,
  ready = true,
  word,
  children,
  close,
}: Confirmation & { close: () => void }) {
  const action = useAction(act);
  const [typed, setTyped] = useState("");
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        action.run().then((done) => done && close());
      }}
    >
      {children}
      {word && (
        <Field label={`Type “${word}” to go on`}>
          <input autoComplete="off" value={typed} onChange={(event) => setTyped(event.target.value)} />
        </Field>
      )}
      <Fault error={action.error} />
      <div className="row">
        <Button onClick={close}>Cancel</Button>
        <Button
          type="submit"
          look={look?.includes("danger") ? "danger" : "primary"}
          disabled={!ready || typed.trim().toLowerCase() !== (word ?? "") || action.isPending}
        >
          {action.isPending ? "One moment…" : verb}
        </Button>
      </div>
    </form>
  );
}

export function Search({ label, value, onChange }: { label: string; value: string; onChange: (q: string) => void }) {
  const [text, setText] = useDraft(value, onChange);
  return (
    <input
      type="search"
      className="workshop-search"
      aria-label={label}
      placeholder={`${label}…`}
      maxLength={200}
      value={text}
      onChange={(event) => setText(event.target.value)}
    />
  );
}

/** Where in a long list the address says we are. */
export const useCursor = () => useViewState({ cursor: "" })[0].cursor || undefined;

interface PagedProps<T> {
  query: Query<{ items: T[]; cursor: string | null }>;
  empty: ReactNode;
  children: (items: T[]) => ReactNode;
}

/** One page of a list that was asked for with `useCursor`, and the ways to the others. */
export function Paged<T>({ query, empty, children }: PagedProps<T>) {
  const [view, setView] = useViewState({ cursor: "" });
  function turn(cursor: string) {
    setView({ cursor });
    scrollTo(0, 0);
  }
  return (
    <Loaded query={query}>
      {({ items, cursor }) => (
        <>
          {items.length ? children(items) : empty}
          {(cursor || view.cursor) && (
            <nav className="row workshop-pages" aria-label="Pages of this list">
              {view.cursor && <Button onClick={() => turn("")}>First page</Button>}
              {cursor && <Button onClick={() => turn(cursor)}>Next page</Button>}
            </nav>
          )}
        </>
      )}
    </Loaded>
  );
}

export function Progress({ share, label }: { share: number; label: string }) {
  return (
    <span className="workshop-progress">
      <progress aria-label={label} value={share < 1 ? share : undefined} />
      {share < 1 && `${Math.floor(share * 100)}%`}
    </span>
  );
}
