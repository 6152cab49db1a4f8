import { useState } from "react";
import { Link } from "wouter";
import type { Schemas } from "../../api/client";
import { Button, Tabs } from "../../design/controls";
import { capitalised, count } from "../../design/format";
import { Section } from "../../design/Page";
import { useViewState } from "../../shell/useViewState";
import { useOverview } from "../requests";
import { howMany } from "../words";
import { Publicity } from "./Publicity";

type Line = Schemas["RowReport"];

const ROWS_AT_ONCE = 100;
const DONE = {
  failed: "Refused",
  added: "Added",
  updated: "Updated",
  unchanged: "Unchanged",
  publishes: "Made public",
};
const FORESEEN = {
  failed: "To mend",
  added: "To add",
  updated: "To update",
  unchanged: "Unchanged",
  publishes: "Goes public",
};

export function Report({ report: { dry_run, notes, rows } }: { report: Schemas["ImportReport"] }) {
  const [view, setView] = useViewState({ rows: "all" });
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  const names = dry_run ? FORESEEN : DONE;
  const having = (tab: string) => rows.filter((row) => (tab === "publishes" ? row.publishes : row.outcome === tab));
  const tabs: Record<string, string> = { all: `All rows (${howMany(rows)})` };
  for (const [outcome, name] of Object.entries(names)) {
    if (having(outcome).length) tabs[outcome] = `${name} (${howMany(having(outcome))})`;
  }
  const tab = view.rows in tabs ? view.rows : "all";
  const urgency = (row: Line) => (row.outcome === "failed" ? 3 : row.publishes ? 2 : row.message ? 1 : 0);
  const shown = tab === "all" ? rows.toSorted((one, other) => urgency(other) - urgency(one)) : having(tab);
  const lede = dry_run
    ? "Nothing has been changed yet. You can mend the spreadsheet and choose it again: the captures stay chosen."
    : "Importing the same rows again updates them, and never adds them twice.";

  return (
    <Section title={dry_run ? "What would happen" : "What was imported"} lede={lede}>
      <div className="stack">
        {!dry_run && <Publicity rows={rows} dryRun={false} />}
        {!dry_run && <Reading />}
        {notes.map((note) => (
          <p key={note} className="panel workshop-notice">
            {note}
          </p>
        ))}
        <Tabs label="Rows to show" tabs={tabs} value={tab} onChange={(outcome) => setView({ rows: outcome })} />
        <table className="adding-report">
          <thead>
            <tr>
              <th>Row</th>
              <th>File</th>
              <th>Outcome</th>
            </tr>
          </thead>
          <tbody>
            {shown.slice(0, limit).map((row) => (
              <ReportLine key={row.row} row={row} names={names} />
            ))}
          </tbody>
        </table>
        {shown.length > limit && (
          <Button look="more" onClick={() => setLimit(limit + 5 * ROWS_AT_ONCE)}>
            Show more rows
          </Button>
        )}
      </div>
    </Section>
  );
}

function ReportLine({ row, names }: { row: Line; names: typeof DONE }) {
  const failed = row.outcome === "failed";
  return (
    <tr>
      <td>{row.row}</td>
      <td>
        {row.recording_id ? (
          <Link href={`/curate/recordings/${row.recording_id}`}>{row.file || "Open"}</Link>
        ) : (
          row.file
        )}
      </td>
      <td>
        <span className={failed ? "workshop-fault" : undefined}>{names[row.outcome]}</span>{" "}
        {row.public && (
          <span className={row.publishes ? "mark warning" : "mark"}>{row.publishes ? names.publishes : "On show"}</span>
        )}
        {row.message && <p>{row.message}</p>}
        {row.changes.map(({ record, column, before, after }) => (
          <p key={record + column + after} className="note workshop-change">
            {capitalised(record)}, {column}: {before && <del>{before}</del>} <ins>{after || <i>blank</i>}</ins>
          </p>
        ))}
      </td>
    </tr>
  );
}

/** An imported row is not yet a dancer: the workers still have to read its file. */
function Reading() {
  const { pending = 0, failed = 0 } = useOverview().data?.state ?? {};
  return (
    <div className="row">
      <Link href="/curate/recordings" className="button primary">
        Review the recordings
      </Link>
      <span role="status" className="note">
        {pending ? `${count(pending, "file")} still being read.` : "No file is waiting to be read."}
      </span>
      {failed > 0 && (
        <Link className="note" href="/curate/recordings?show=failed">
          {count(failed, "file")} in the museum could not be read
        </Link>
      )}
    </div>
  );
}
