import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Schemas } from "../api/client";
import { capitalised, caption, clock, count } from "./format";
import { holdingsOf } from "./holdings";
import { Swatch } from "./Legend";
import { markOf, type Origin, provenanceOf } from "./provenance";
import { useDanceColours } from "./useDanceColours";

export { provenanceOf };

/** Nothing, for motion that was captured from a person. */
export function ProvenanceMark({ of }: { of?: Origin }) {
  const mark = markOf(of);
  return (
    mark && (
      <span className="mark" title={mark.notice}>
        {mark.label}
      </span>
    )
  );
}

/** Not every list of recordings gives a status: those that do not hold published ones only. */
export type Marked = Origin & Partial<Pick<Schemas["RecordingSummary"], "status">>;

export const marksOf = ({ synthetic, estimated, status }: Marked = {}): Marked => ({ synthetic, estimated, status });

/** That a recording is synthetic or estimated, or is seen here by a curator or in a preview only. */
export function Marks({ of }: { of: Marked }) {
  const { status = "published" } = of;
  if (!markOf(of) && status === "published") return null;
  return (
    <span className="marks">
      <ProvenanceMark of={of} />
      {status !== "published" && <span className="mark warning">{capitalised(status)}: not public</span>}
    </span>
  );
}

export function Poster({ url, ...marked }: Marked & { url: string }) {
  return (
    <div className="poster on-stage">
      <img src={url} alt="" loading="lazy" />
      <Marks of={marked} />
    </div>
  );
}

/** One item of a `<ul className="cards">`. Children are further lines of its label. */
export function Card(props: Marked & { href: string; title: string; poster: string; children?: ReactNode }) {
  return (
    <li className="card">
      <Poster url={props.poster} {...marksOf(props)} />
      <Link href={props.href} className="card-title">
        {props.title}
      </Link>
      {props.children}
    </li>
  );
}

interface RecordingCardProps {
  recording: Schemas["RecordingSummary"];
  /** Show its whole group, if it has one. The card still leads to this dancer. */
  whole?: boolean;
  href?: string;
  children?: ReactNode;
}

export function RecordingCard({ recording, whole, href, children }: RecordingCardProps) {
  const { id, dance, performer, duration, has_motion, holds } = recording;
  const group = whole ? recording.group : null;
  const shown = group ?? recording;
  const colourOf = useDanceColours();
  return (
    <Card href={href ?? `/recordings/${id}`} title={shown.title} poster={shown.poster_url} {...marksOf(shown)}>
      <p className="note">
        {dance && <Swatch colour={colourOf(dance.id)} />}
        {caption(
          dance?.name,
          group ? count(group.dancers, "dancer") : performer?.name,
          has_motion ? clock(duration) : capitalised(holdingsOf(holds)),
        )}
      </p>
      {children}
    </Card>
  );
}
