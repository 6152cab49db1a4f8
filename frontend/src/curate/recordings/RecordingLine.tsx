import type { ReactNode } from "react";
import { Link } from "wouter";
import { SyntheticMark } from "../../design/cards";
import { caption, clock } from "../../design/format";
import type { Row } from "../requests";
import { STATUSES } from "../words";

const STATES = { pending: "Being read", ready: "Ready", failed: "Failed" };

export function Marks({ row }: { row: Row }) {
  return (
    <span className="workshop-marks">
      {row.synthetic && <SyntheticMark />}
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
  const duration = row.motion_url && clock(row.duration);
  return (
    <li>
      {children}
      <div className="workshop-thumbnail">{row.poster_url && <img src={row.poster_url} alt="" loading="lazy" />}</div>
      <div>
        <Link href={`/curate/recordings/${row.id}`} className="workshop-title">
          {row.title}
        </Link>
        <p className="note">{caption(row.dance_name, row.performer_name, duration, row.file_name)}</p>
        {row.state === "failed" && <p className="workshop-fault">{row.failure}</p>}
      </div>
      <Marks row={row} />
    </li>
  );
}
