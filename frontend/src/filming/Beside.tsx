import { useState } from "react";
import { api, type Schemas } from "../api/client";
import { Check } from "../design/controls";
import type { Playhead } from "../player/playhead";
import { useViewState } from "../shell/useViewState";
import { usePose } from "./pose";
import { Screen, type ScreenProps } from "./Screen";

/** A film with its switches. As a child of a `Player`, it takes a side of the stage. */
export function Beside({ silent, ...screen }: ScreenProps & { silent?: boolean }) {
  const [drawn, setDrawn] = useState(true);
  const [sound, setSound] = useState(false);
  return (
    <div className="film-beside">
      <div className="film-room">
        <Screen key={screen.film.url} {...screen} pose={drawn ? screen.pose : undefined} muted={!sound} />
      </div>
      <div className="row">
        <Check checked={drawn} onChange={setDrawn}>
          Found pose
        </Check>
        {!silent && (
          <Check checked={sound} onChange={setSound}>
            Sound
          </Check>
        )}
      </div>
    </div>
  );
}

export function FilmBeside({ film, playhead }: { film: Schemas["ShownFilm"]; playhead: Playhead }) {
  return <Beside film={film} pose={usePose(film)} playhead={playhead} />;
}

/** The film that a recording was estimated from, if visitors may see it. */
export function SourceFilm({ recording, playhead }: { recording: Schemas["RecordingSummary"]; playhead: Playhead }) {
  const [{ preview }] = useViewState({ preview: "" });
  const params = { path: { id: recording.id }, query: { preview: preview || undefined } };
  const film = api.useQuery("get", "/api/v1/recordings/{id}/film", { params }, { enabled: recording.estimated }).data;
  return film && <FilmBeside film={film} playhead={playhead} />;
}
