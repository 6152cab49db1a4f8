import { Link } from "wouter";
import { api, client, type Schemas } from "../api/client";
import { capitalised, caption, count } from "../design/format";
import { Page, Section } from "../design/Page";
import { Model } from "./Model";
import { Action, Paged, Progress, useCursor } from "./parts";
import { POLL_MILLISECONDS, useOverview } from "./requests";
import { moment, spoken } from "./words";

const WORK: Record<string, string> = {
  read: "Read a capture",
  watch: "Follow the dancers through a film",
  estimate: "Estimate the motion in a film",
  learn_depth: "Learn depth from the captures",
  copy_film: "Make a film’s playable copy",
  attach_film: "Attach a film that gave no motion",
  remove_footage: "Remove what was made from a film",
  cut_footage: "Cut a film to its recording",
  sign: "Make a recording’s signature",
  measure: "Measure a recording’s movement",
  train: "Train the model",
  sign_collection: "Go through the collection with the new model",
  remove_old_models: "Remove an earlier model",
  find_duplicates: "Look for duplicates",
  learn: "Learn a movement quality",
  tree: "Grow the tree",
  "motion tree": "Grow the tree of motion",
  "style tree": "Grow the tree of style",
  cast_films: "Plan the evolution films",
  cut_film: "Cut an evolution film",
  draw_groups: "Draw the posters of groups",
  remove_metadata: "Make an attachment’s copy without metadata",
  settle_sides: "Check which way dancers face, by their rigs’ other files",
  mend_body: "Read a capture whose motion was lost",
  find_old_readings: "Look for captures that an older version read",
  read_with_new_reader: "Read a capture with this version",
  forget_erased: "Remove what was made from erased recordings",
  rebuild: "Make all derived data again",
  check: "Check the stored files",
  truncate_log: "Wipe the last traces of an erasure",
  remove_stale_files: "Tidy old files away",
  remove_unused_file: "Remove a file that nothing uses",
};
const work = (kind: string) => WORK[kind] ?? capitalised(spoken(kind));

export function Jobs() {
  const query = { cursor: useCursor() };
  const jobs = api.useQuery(
    "get",
    "/api/v1/curation/jobs",
    { params: { query } },
    { refetchInterval: 2 * POLL_MILLISECONDS },
  );
  const pending = Object.values(useOverview().data?.jobs ?? {}).reduce((sum, number) => sum + number, 0);
  return (
    <Page title="Jobs" lede="What the museum is doing by itself. It goes on when you close this page.">
      <div className="columns">
        <Section title="In hand" lede={pending > 0 && `${count(pending, "job")} to do.`}>
          <Paged query={jobs} empty={<p className="note">All is done. Nothing waits, and nothing has failed.</p>}>
            {(items) => (
              <ul className="workshop-lines">
                {items.map((job) => (
                  <Job key={job.id} job={job} />
                ))}
              </ul>
            )}
          </Paged>
        </Section>
        <Model />
      </div>
    </Page>
  );
}

/** A file's job is named by its hash, and serves every recording that was made from it. */
const addressOf = ({ subject, title }: Schemas["JobView"]) =>
  /^[0-9a-f]{64}$/.test(subject)
    ? `/curate/recordings?${new URLSearchParams({ q: title })}`
    : `/curate/recordings/${subject}`;

function Job({ job }: { job: Schemas["JobView"] }) {
  const { id, kind, title, state, message, progress, attempts, created_at } = job;
  const retry = () => client.POST("/api/v1/curation/jobs/{id}/retry", { params: { path: { id } } });
  return (
    <li>
      <div>
        <span className="workshop-title">{work(kind)}</span>
        {title && (
          <p className="note">{kind === "remove_metadata" ? title : <Link href={addressOf(job)}>{title}</Link>}</p>
        )}
        <p className="note">{caption(`Asked for ${moment(created_at)}`, attempts > 1 && `attempt ${attempts}`)}</p>
        {message && <p className={state === "failed" ? "workshop-fault" : "note"}>{message}</p>}
      </div>
      {state === "failed" ? (
        <Action look="small" act={retry}>
          Try again
        </Action>
      ) : state === "running" ? (
        <Progress share={progress ?? 1} label={work(kind)} />
      ) : (
        <span className="mark">Waiting</span>
      )}
    </li>
  );
}
