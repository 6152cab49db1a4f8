import { useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { Button } from "../../design/controls";
import { caption, count } from "../../design/format";
import { Section } from "../../design/Page";
import { Action, Fault, Progress } from "../parts";
import { allMatching, editMany, inBatches } from "../recordings/many";
import { RecordingLine } from "../recordings/RecordingLine";
import { POLL_MILLISECONDS, type Row } from "../requests";
import { fileSize } from "../words";
import { changeTray, chooseAgain, dropWaiting, isUnsent, type Upload } from "./tray";

/** As many ids as the list takes in one request. */
const IDS_AT_ONCE = 200;

/** The uploaded recordings, null if deleted since, and those that the museum made for their files’ other dancers and takes. */
async function fetchRows(ids: string[]): Promise<Record<string, Row | null>> {
  const rows: Record<string, Row | null> = Object.fromEntries(ids.map((id) => [id, null]));
  for (const id of inBatches(ids, IDS_AT_ONCE)) {
    for (const row of await allMatching({ id, whole_files: true })) rows[row.id] = row;
  }
  return rows;
}

function shareSent(uploads: Upload[]): number {
  const bytes = (share: (upload: Upload) => number) =>
    uploads.reduce((sum, each) => sum + each.file.size * share(each), 0);
  return bytes((each) => (isUnsent(each) ? (each.share ?? 0) : 1)) / bytes(() => 1);
}

export function Uploads({ uploads }: { uploads: Upload[] }) {
  const ids = uploads.flatMap((upload) => upload.id ?? []);
  // The ids are no part of the key: with a request for each upload that ends, the list would never settle.
  const latest = useRef(ids);
  latest.current = ids;
  const unsettled = (rows?: Record<string, Row | null>) =>
    ids.some((id) => rows?.[id] === undefined) || Object.values(rows ?? {}).some((row) => row?.state === "pending");
  const { data: rows = {}, error } = useQuery({
    queryKey: ["uploaded"],
    queryFn: () => fetchRows(latest.current),
    gcTime: 0,
    refetchInterval: ({ state }) => unsettled(state.data) && POLL_MILLISECONDS / 2,
  });

  const known = Object.values(rows).flatMap((row) => row ?? []);
  const uploaded = new Set(ids);
  const ready = known.filter((row) => row.state === "ready" || row.state === "none");
  const drafts = ready.filter((row) => row.status === "draft" && uploaded.has(row.id));
  const further = known.filter((row) => !uploaded.has(row.id));
  const furtherWords = [
    further.some((row) => row.dancers > 1) && "dancers",
    further.some((row) => row.take > 1) && "takes",
  ]
    .filter(Boolean)
    .join(" and ");
  const unsent = uploads.filter(isUnsent).length;
  const failed = known.filter((row) => row.state === "failed").length + uploads.length - ids.length - unsent;
  const reading =
    ids.filter((id) => rows[id] === undefined).length + known.filter((row) => row.state === "pending").length;
  const tally = { "to send": unsent, "being read": reading, ready: ready.length, failed };

  const actions = (
    <>
      {unsent > 0 && <Progress share={shareSent(uploads)} label="Sending the files" />}
      {unsent > 1 && <Button onClick={dropWaiting}>Stop after this file</Button>}
      {drafts.length > 0 && (
        <Action look="primary" act={() => editMany(drafts, { status: "published" })}>
          Publish {count(drafts.length, "recording")}
        </Action>
      )}
      {!unsent && (
        <Button look="quiet" onClick={() => changeTray({ uploads: [] })}>
          Clear this list
        </Button>
      )}
    </>
  );
  const summary = caption(...Object.entries(tally).map(([words, number]) => number > 0 && `${number} ${words}`));
  return (
    <Section title="Uploads" lede={<span role="status">{summary}</span>} actions={actions}>
      <Fault error={error} />
      <ul className="workshop-lines">
        {uploads.map((upload) => {
          const row = upload.id ? rows[upload.id] : undefined;
          if (row === null) return null;
          return row ? <RecordingLine key={upload.key} row={row} /> : <OnItsWay key={upload.key} upload={upload} />;
        })}
      </ul>
      {further.length > 0 && (
        <>
          <p className="panel workshop-notice">
            These files hold further {furtherWords}. Each arrives as a draft, and is published only once you choose it
            yourself. Somebody who may be another person has no performer, licence, credit or downloads.
          </p>
          <ul className="workshop-lines" aria-label={`Further ${furtherWords}`}>
            {further.map((row) => (
              <RecordingLine key={row.id} row={row} />
            ))}
          </ul>
        </>
      )}
    </Section>
  );
}

function OnItsWay({ upload }: { upload: Upload }) {
  const { path, file, share, id, refusal } = upload;
  return (
    <li>
      <div className="workshop-thumbnail" />
      <div>
        <span className="workshop-title">{path}</span>
        <p className={refusal ? "workshop-fault" : "note"}>{refusal ?? fileSize(file.size)}</p>
      </div>
      {share !== undefined ? (
        <Progress share={share} label={`Sending ${path}`} />
      ) : refusal ? (
        <Button
          look="small"
          onClick={() => {
            chooseAgain(upload);
            scrollTo(0, 0);
          }}
        >
          Try again
        </Button>
      ) : (
        <span className="mark">{id ? "Being read" : "Waiting"}</span>
      )}
    </li>
  );
}
