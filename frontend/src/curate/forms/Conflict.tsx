import { useEffect, useRef } from "react";
import { api } from "../../api/client";
import { Button } from "../../design/controls";
import { Facts } from "../../design/Page";
import type { Values } from "../requests";
import { type Draft, withoutField } from "./drafts";
import type { Specs } from "./fields";
import { Shown } from "./Shown";
import { toTyped } from "./values";

interface Props {
  specs: Specs;
  record: Values;
  draft: Draft;
  /** The fields in which `record` has moved on from the draft's base. */
  changed: string[];
  onDraft: (draft: Draft) => void;
}

export function Conflict({ specs, record, draft, changed, onDraft }: Props) {
  const query = { record_id: String(record.id), limit: 20 };
  const history = api.useQuery("get", "/api/v1/curation/history", { params: { query } });
  const authors = changed.map((name) => history.data?.items.find((change) => name in change.after)?.author);
  const panel = useRef<HTMLDivElement>(null);
  useEffect(() => {
    panel.current?.scrollIntoView({ block: "center" });
  }, []);
  return (
    <div ref={panel} className="panel stack workshop-notice" role="alert">
      <h3>{[...new Set(authors.filter(Boolean))].join(" and ") || "Somebody"} changed this while you were editing</h3>
      <p className="note">Nothing has been overwritten, and what you typed is still in the form.</p>
      {changed.map((name) => {
        const spec = specs[name];
        const typed = name in draft.typed;
        return (
          <div key={name}>
            <h4>{spec.label}</h4>
            <Facts
              facts={{
                "It was": <Shown spec={spec} value={toTyped(spec, draft.base[name])} />,
                "They saved": <Shown spec={spec} value={toTyped(spec, record[name])} />,
                "You typed": typed && <Shown spec={spec} value={draft.typed[name]} />,
              }}
            />
            {typed && (
              <Button look="small" onClick={() => onDraft(withoutField(draft, name))}>
                Use their {spec.label.toLowerCase()}
              </Button>
            )}
          </div>
        );
      })}
      <div className="row">
        <Button look="primary" onClick={() => onDraft({ ...draft, base: record })}>
          Go on with what I typed
        </Button>
        <span className="note">Saving then changes only the fields that you typed in.</span>
      </div>
    </div>
  );
}
