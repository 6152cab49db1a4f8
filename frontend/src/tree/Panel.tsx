import type { ReactNode } from "react";
import { Link } from "wouter";
import { count } from "../design/format";
import { Swatch } from "../design/Legend";
import { provenanceOf } from "../design/provenance";
import type { Branching } from "./branching";
import { cameraText, WHOLE } from "./chart/camera";
import { Exhibit } from "./chart/Exhibit";
import { type Colouring, type Exhibits, exhibitAt, originAt, prevailingColour, tally, uncaptured } from "./exhibits";
import { describeBranch } from "./treeChart";
import type { TreeState } from "./view";

const MOST_LISTED = 14;

interface RecordingProps {
  exhibits: Exhibits;
  colouring: Colouring;
  id: string;
  /** With links onward, which a tip under the mouse cannot have. */
  linked?: boolean;
  children?: ReactNode;
}

export function RecordingLabel({ exhibits, colouring, id, linked, children }: RecordingProps) {
  const row = exhibits.ids.indexOf(id);
  if (row < 0) {
    return (
      <p className="note">
        That is not in this picture. A recording is left out while it is unpublished, not yet analysed, or too short or
        too uncertain to compare. So is a record with no capture.
      </p>
    );
  }
  return (
    <Exhibit {...exhibitAt(exhibits, row)} colour={colouring.categories[colouring.codes[row]].colour}>
      {linked && exhibits.placed[row] && <p className="note">New: it stands beside its nearest relative for now.</p>}
      {linked && (
        <div className="row">
          <Link className="button primary small" href={`/recordings/${id}`}>
            Watch this recording
          </Link>
          <Link className="button small" href={`/recordings/${id}/neighbours`}>
            Neighbours
          </Link>
          {children}
        </div>
      )}
    </Exhibit>
  );
}

interface TreeProps {
  tree: Branching;
  colouring: Colouring;
}

export function BranchLabel({ tree, colouring, fork, children }: TreeProps & { fork: number; children?: ReactNode }) {
  const [first, size] = [tree.rows[fork], tree.sizeOf(fork)];
  const within = tree.nameAround(fork);
  const members = tally(colouring, first, first + size);
  const hollow = uncaptured(tree.view.recordings, first, first + size);
  return (
    <div className="exhibit-label">
      <p className="exhibit-title">
        {tree.view.names[fork] ?? (fork ? `A branch${within ? ` of ${within}` : ""}` : "The whole tree")}
      </p>
      <p className="note">
        {describeBranch(tree, fork)}
        {hollow && ` · ${hollow}`}
      </p>
      <p className="note tree-members">
        {members.slice(0, 5).map((member) => (
          <span key={member.label + member.colour}>
            <Swatch colour={member.colour} />
            {member.label} {member.count.toLocaleString("en")}
          </span>
        ))}
        {members.length > 5 && <span>and {members.length - 5} more</span>}
      </p>
      {children}
    </div>
  );
}

export function NamedBranches({ tree, colouring, setView }: TreeProps & Pick<TreeState, "setView">) {
  const dances = tree.named().filter((fork) => tree.isOneDance(fork));
  const forks = dances.length > 1 && tree.leavesIn(dances) > tree.sizeOf(0) / 2 ? dances : tree.named();
  const largest = new Map(forks.toReversed().map((fork) => [tree.view.names[fork], fork]));
  const named = forks.filter((fork) => largest.get(tree.view.names[fork]) === fork).slice(0, MOST_LISTED);
  return (
    <>
      <p className="note">
        Point at a leaf, or tap it, to see it dance. Choose a fork to look into its branch or fold it.
      </p>
      {named.length > 0 && (
        <ul className="gallery-list" aria-label="The largest branch of each name">
          {named.map((fork) => (
            <li key={fork}>
              <button type="button" onClick={() => setView({ focus: tree.keyOf(fork), to: "", at: "" })}>
                <Swatch colour={prevailingColour(colouring, tree.rows[fork], tree.sizeOf(fork))} />
                {tree.view.names[fork]}
                <small>{tree.sizeOf(fork).toLocaleString("en")}</small>
              </button>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function Separation({
  tree,
  from,
  to,
  setView,
}: { tree: Branching; from: number; to: number } & Pick<TreeState, "setView">) {
  const { titles } = tree.view.recordings;
  const mark = provenanceOf(originAt(tree.view.recordings, tree.rows[to]));
  const fork = tree.commonFork(from, to);
  const name = tree.view.names[fork];
  return (
    <div className="exhibit-label tree-separation">
      <p className="exhibit-title">{count(tree.edgesBetween(from, to).length, "degree")} of separation</p>
      <p className="note">
        The marked path leads to <Link href={`/recordings/${tree.keyOf(to)}`}>{titles[tree.rows[to]]}</Link>
        {mark && ` (${mark.toLowerCase()})`}. The smallest branch that holds both{name && `, ${name},`} has{" "}
        {count(tree.sizeOf(fork), "performance")}.
      </p>
      <div className="row">
        <Link className="button small" href={`/compare?a=${tree.keyOf(from)}&b=${tree.keyOf(to)}`}>
          Compare the two
        </Link>
        <button type="button" className="button small quiet" onClick={() => setView({ to: "", at: cameraText(WHOLE) })}>
          Clear the path
        </button>
      </div>
    </div>
  );
}
