import type { Schemas } from "../../api/client";
import { count } from "../../design/format";

const NUMBERS_SHOWN = 20;

/** What the import puts before visitors. */
export function Publicity({ rows, dryRun }: { rows: Schemas["RowReport"][]; dryRun: boolean }) {
  const published = rows.filter((row) => row.publishes).map((row) => row.row);
  const changed = rows.filter((row) => row.public && !row.publishes && row.outcome === "updated").length;
  const more = published.length - NUMBERS_SHOWN;
  const numbers = published.slice(0, NUMBERS_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "");
  return (
    <p className={published.length ? "panel workshop-notice" : undefined} role="status">
      {published.length ? (
        <strong>
          This import {dryRun ? "makes" : "made"} {count(published.length, "recording")} public: row
          {published.length > 1 && "s"} {numbers}.
        </strong>
      ) : (
        `This import ${dryRun ? "puts" : "put"} no recording on show.`
      )}
      {changed > 0 && ` It ${dryRun ? "changes" : "changed"} ${count(changed, "recording")} that visitors already see.`}
    </p>
  );
}
