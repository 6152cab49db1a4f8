import { useEffect } from "react";
import { Link } from "wouter";
import { useAction } from "../api/actions";
import { api, type Schemas } from "../api/client";
import { Fault, Progress } from "../curate/parts";
import { byId, POLL_MILLISECONDS, type Recording, saveRecord } from "../curate/requests";
import { Button, Check } from "../design/controls";
import { type Playhead, usePlayhead } from "../player/playhead";
import { FilmBeside } from "./Beside";
import { usePose } from "./pose";
import { Screen } from "./Screen";

/** All that the workshop has for a recording that is made from a film. For any other it shows nothing. */
export function FilmDesk({ recording, playhead }: { recording: Recording; playhead: Playhead }) {
  const { data, refetch } = api.useQuery("get", "/api/v1/curation/recordings/{id}/film", byId(recording.id), {
    refetchInterval: ({ state: { data } }) =>
      (recording.state === "pending" || Boolean(data?.work && data.work.state !== "failed")) && POLL_MILLISECONDS,
  });
  useEffect(() => void refetch({ cancelRefetch: false }), [recording.state]);
  if (!data) return null;

  const { work, film } = data;
  return (
    <section className="panel stack film-desk" aria-label="The film">
      <h2>The film</h2>
      {work && work.state !== "failed" && (
        <p className="row" role="status">
          {work.message}… <Progress share={work.progress || 1} label={work.message} />
        </p>
      )}
      {work?.state === "failed" && recording.state !== "failed" && <p role="alert">{work.message}</p>}
      {film && (film.pose ? <FilmBeside film={film} playhead={playhead} /> : <Alone url={film.url} />)}
      {film?.pose && (
        <p className="note">
          Bright lines follow this dancer, dotted where the pose model was unsure. The quality report has more doubts.
        </p>
      )}
      {film?.pose && film.pose.people > 1 && <Picker recording={recording} film={film} at={data.clearest} />}
      {recording.state === "none" ? (
        <p className="note">
          The film is attached to this record. You decide <Link href="?tab=files">under Files</Link> whether visitors
          see it.
        </p>
      ) : (
        <Showing recording={recording} withheld={data.withheld} />
      )}
    </section>
  );
}

function Alone({ url }: { url: string }) {
  // biome-ignore lint/a11y/useMediaCaption: the museum has no captions for a film
  return <video className="film-alone" src={url} aria-label="The film" controls playsInline preload="metadata" />;
}

function Picker({ recording, film, at }: { recording: Recording; film: Schemas["ShownFilm"]; at: number }) {
  const playhead = usePlayhead();
  useEffect(() => playhead.seek(at), [playhead, at]);
  const pick = useAction((dancer: number) => saveRecord("recordings", recording, { dancer }));
  const button = (person: number) => (
    <Button
      look="small"
      aria-label={`Follow dancer ${person}`}
      aria-pressed={person === film.dancer}
      onClick={() => person !== film.dancer && pick.run(person)}
    >
      {person}
    </Button>
  );
  return (
    <>
      <h3>Whom does this recording follow?</h3>
      <div className="film-room">
        <Screen key={film.url} film={film} pose={usePose(film)} playhead={playhead} above={button} />
      </div>
      <input
        type="range"
        aria-label="The frame on which to pick"
        min={0}
        max={(film.pose?.frames ?? 0) / (film.pose?.frame_rate ?? 1) / film.pace}
        step={0.1}
        defaultValue={at}
        onChange={(event) => playhead.seek(event.target.valueAsNumber)}
      />
      <Fault error={pick.error} />
      <p className="note">Press a dancer's number. Each of the others has a draft, which you may publish or delete.</p>
    </>
  );
}

function Showing({ recording, withheld }: { recording: Recording; withheld: string | null }) {
  const show = useAction((film_public: boolean) => saveRecord("recordings", recording, { film_public }));
  return (
    <>
      <Check checked={recording.film_public} onChange={show.run}>
        Show the film to visitors
      </Check>
      <Fault error={show.error} />
      <p className="note">
        Visitors would see and hear this recording's seconds of the film, with the face of everybody in the picture. The
        file that you sent is never given out.
      </p>
      {recording.film_public && withheld && <p role="status">Visitors do not see it at present. {withheld}</p>}
    </>
  );
}
