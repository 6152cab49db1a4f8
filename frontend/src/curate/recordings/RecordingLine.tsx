import type { ReactNode } from "react";
import { Link } from "wouter";
import { ProvenanceMark } from "../../design/cards";
import { caption, clock, count } from "../../design/format";
import type { Row } from "../requests";
import { STATUSES, titleOf, untitled } from "../words";

const STATES = { pending: "Being read", ready: "Ready", failed: "Failed", none: "No capture" };

export function Marks({ row }: { row: Row }) {
  return (
    <span className="workshop-marks">
      <ProvenanceMark of={row} />
      {row.findings > 0 && <span className="mark">{count(row.findings, "finding")}</span>}
      {(row.state !== "ready" || row.status === "draft") && (
        <span className="mark" data-mark={row.state}>
          {STATES[row.state]}
        </span>
      )}
      <span className="mark" data-mark={row.status}>
        {STATUSES[row.status]}
      </span>
    </span>
  );
}

/** One item of a `<ul className="workshop-lines">`. Children come first: a checkbox. */
export function RecordingLine({ row, children }: { row: Row; children?: ReactNode }) {
  const company = row.dancers > 1 && `one of ${row.dancers} dancers, each a recording of its own`;
  const take = row.takes > 1 && `take ${row.take} of ${row.takes}`;
  const duration = row.motion_url && clock(row.duration);
  return (
    <li>
      {children}
      <div className="workshop-thumbnail">{row.poster_url && <img src={row.poster_url} alt="" loading="lazy" />}</div>
      <div>
        <Link href={`/curate/recordings/${row.id}`} className="workshop-title">
          {titleOf(row)}
        </Link>
        <p className="note">
          {caption(
            untitled(row),
            row.dance_name,
            row.performer_name,
            duration,
            row.title && row.file_name,
            take,
            company,
          )}
        </p>
        {row.failure && <p className={row.state === "failed" ? "workshop-fault" : "note"}>{row.failure}</p>}
      </div>
      <Marks row={row} />
    </li>
  );
}
