import { type ReactNode, useEffect, useRef, useState } from "react";

/** Text to take elsewhere. Without HTTPS a page has no clipboard, so the button then selects the text. */
export function Copyable(props: { text: string; label: string; prose?: boolean; children?: ReactNode }) {
  const shown = useRef<HTMLPreElement>(null);
  const [outcome, setOutcome] = useState("");
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(""), 2500);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(props.text);
      setOutcome("Copied");
    } catch {
      if (shown.current) getSelection()?.selectAllChildren(shown.current);
      setOutcome("Selected: copy it with your keyboard");
    }
  }

  return (
    <div className="stack">
      <pre ref={shown} className={props.prose ? "verbatim wording" : "verbatim"}>
        {props.text}
      </pre>
      <div className="row">
        <button type="button" className="button small" onClick={copy}>
          Copy {props.label}
        </button>
        {props.children}
        <span className="note" role="status">
          {outcome}
        </span>
      </div>
    </div>
  );
}
