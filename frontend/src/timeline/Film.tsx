import { Link } from "wouter";
import { api, type Schemas } from "../api/client";
import { marksOf, Poster, provenanceOf } from "../design/cards";
import { caption, clock } from "../design/format";
import { Legend, Swatch } from "../design/Legend";
import { Failure, Loading } from "../design/states";
import { Terms } from "../design/Terms";
import { useDanceColours } from "../design/useDanceColours";
import { Player } from "../player/Player";
import { usePlayheadValue } from "../player/playhead";
import { useLinkedPlayhead } from "../player/useLinkedPlayhead";
import { placeOf } from "./links";

type FilmView = Schemas["FilmView"];

export default function Film({ dance, order }: { dance: string; order: FilmView["order"] }) {
  const { data, error, refetch } = api.useQuery("get", "/api/v1/dances/{id}/film", {
    params: { path: { id: dance }, query: { order } },
  });
  if (data) return <Screening key={data.motion_url} film={data} />;
  return error ? (
    <Failure error={error} retry={refetch} />
  ) : (
    <Loading>Looking for the steps where one dance can become another…</Loading>
  );
}

function Screening({ film: { scenes, joins, motion_url, note } }: { film: FilmView }) {
  const playhead = useLinkedPlayhead();
  const colourOf = useDanceColours();
  const current = usePlayheadValue(playhead, ({ time }) =>
    Math.max(
      0,
      scenes.findLastIndex(({ start }) => start <= time),
    ),
  );
  const { recording } = scenes[current];
  const { dance } = recording;
  return (
    <div className="stack film">
      <Player sources={[motion_url]} playhead={playhead} label="Evolution film" poster={recording.poster_url}>
        <div key={current} className="film-caption" role="status">
          <p className="eyebrow">{dance?.first_known || "Date not known"}</p>
          <p className="film-dance">{dance?.name}</p>
          <p className="note">{caption(dance && placeOf(dance), provenanceOf(recording))}</p>
          <Terms dancers={[recording]} />
        </div>
      </Player>
      <ol className="film-scenes" aria-label="Scenes">
        {scenes.map((scene, index) => (
          <li key={scene.start} aria-current={index === current}>
            <button type="button" onClick={() => playhead.seek(scene.start + (index && 0.001))}>
              <Poster url={scene.recording.poster_url} {...marksOf(scene.recording)} />
              <span className="note">
                <Swatch colour={colourOf(scene.recording.dance?.id)} />
                {clock(scene.start)} {scene.caption}
              </span>
            </button>
            <Link
              className="note"
              href={`/recordings/${scene.recording.id}`}
              aria-label={`The recording: ${scene.recording.title}`}
            >
              The recording
            </Link>
            <Terms dancers={[scene.recording]} />
          </li>
        ))}
      </ol>
      <Legend>
        {joins.length > 0 &&
          "One figure dances part of each recording in turn, and passes to the next where the pose and the movement around it agree. "}
        {note}
      </Legend>
      {joins.length > 0 && <Joins scenes={scenes} joins={joins} />}
    </div>
  );
}

function Joins({ scenes, joins }: Pick<FilmView, "scenes" | "joins">) {
  return (
    <details>
      <summary className="note">How smooth are the joins?</summary>
      <table>
        <caption className="note">
          In brackets, the same measure in the recordings themselves. A lower context cost is a closer match.
        </caption>
        <thead>
          <tr>
            <th>Into</th>
            <th>Context cost</th>
            <th>Foot slide, cm/s</th>
            <th>Peak acceleration, m/s²</th>
          </tr>
        </thead>
        <tbody>
          {joins.map((join, index) => (
            <tr key={join.time}>
              <td>{scenes[index + 1].recording.dance?.name}</td>
              <td>{join.context_cost.toFixed(2)}</td>
              <td>
                {(100 * join.foot_slide).toFixed(1)} ({(100 * join.source_foot_slide).toFixed(1)})
              </td>
              <td>
                {join.peak_acceleration.toFixed(0)} ({join.source_peak_acceleration.toFixed(0)})
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}
